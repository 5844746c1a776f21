package com.example;

import com.google.inject.Binder;
import com.google.inject.Module;
import io.github.opcuamcp.core.CorePack;
import io.github.opcuamcp.core.ToolBinder;
import io.github.opcuamcp.core.approval.Approver;
import io.github.opcuamcp.core.audit.AuditSink;
import io.github.opcuamcp.core.policy.Policy;
import io.github.opcuamcp.core.session.LentSession;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.settings.Permission;
import io.github.opcuamcp.gms.GmsPack;
import java.nio.file.Path;
import org.eclipse.milo.opcua.sdk.client.OpcUaClient;

/** Two packs, and the host's own session, tool, filter, policy, approver and audit sink. */
record PlantModule(OpcUaClient client, Path folder, Approver approver, AuditSink audit)
    implements Module {
  @Override
  public void configure(Binder binder) {
    binder.install(new CorePack());
    binder.install(new GmsPack());
    ToolBinder.lend(binder, LentSession.of("plant", client).grantedTo(caller -> true));

    CoreSettings settings =
        CoreSettings.builder()
            .profiles("core,gms,notes")
            .allow(Permission.PLANT)
            .allowEndpoint(client.getConfig().getEndpoint().getEndpointUrl())
            .transferRoot(folder)
            .stateDir(folder.resolve("state"))
            .build();
    ToolBinder.replace(binder, CoreSettings.class).toInstance(settings);
    ToolBinder.replace(binder, Policy.class).to(OnlyEngineersChange.class);
    ToolBinder.replace(binder, Approver.class).toInstance(approver);
    ToolBinder.replace(binder, AuditSink.class).toInstance(audit);

    binder.install(new NotesPack());
    ToolBinder.filter(binder).toInstance(new OneWatchAtATime());
  }
}
