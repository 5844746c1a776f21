package io.github.opcuamcp.core;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.Scopes;
import com.google.inject.multibindings.Multibinder;
import com.google.inject.multibindings.OptionalBinder;
import io.github.opcuamcp.core.approval.ApprovalInbox;
import io.github.opcuamcp.core.approval.Approver;
import io.github.opcuamcp.core.audit.AuditFile;
import io.github.opcuamcp.core.audit.AuditSink;
import io.github.opcuamcp.core.call.CallRunner;
import io.github.opcuamcp.core.call.ToolFilter;
import io.github.opcuamcp.core.policy.Policy;
import io.github.opcuamcp.core.policy.SettingsPolicy;
import io.github.opcuamcp.core.session.LentSession;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.transfer.TransferRoot;
import java.time.Clock;
import java.util.List;

/** What every pack stands on, with the defaults that a host may replace. */
record CoreModule() implements Module {
  @Override
  public void configure(Binder binder) {
    OptionalBinder.newOptionalBinder(binder, CoreSettings.class)
        .setDefault()
        .toInstance(CoreSettings.builder().build());
    OptionalBinder.newOptionalBinder(binder, Clock.class)
        .setDefault()
        .toInstance(Clock.systemUTC());
    OptionalBinder.newOptionalBinder(binder, Policy.class).setDefault().to(SettingsPolicy.class);
    OptionalBinder.newOptionalBinder(binder, AuditSink.class).setDefault().to(AuditFile.class);
    OptionalBinder.newOptionalBinder(binder, Approver.class);
    OptionalBinder.newOptionalBinder(binder, ApprovalInbox.class);
    Multibinder.newSetBinder(binder, Contribution.class);
    Multibinder.newSetBinder(binder, ToolFilter.class);
    Multibinder.newSetBinder(binder, LentSession.class);
    CallRunner.bind(binder);
    for (Class<?> type :
        List.of(
            SettingsPolicy.class,
            AuditFile.class,
            TransferRoot.class,
            Lifetime.class,
            ToolSet.class)) {
      binder.bind(type).in(Scopes.SINGLETON);
    }
  }
}
