package io.github.opcuamcp.tia;

import com.google.inject.Binder;
import com.google.inject.Provider;
import com.google.inject.Scopes;
import com.google.inject.multibindings.OptionalBinder;
import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.core.ToolBinder;
import io.github.opcuamcp.tia.internal.bridge.Bridge;
import io.github.opcuamcp.tia.internal.bridge.BridgeSettings;
import io.github.opcuamcp.tia.internal.guard.Projects;
import io.github.opcuamcp.tia.internal.guard.Secrets;
import io.github.opcuamcp.tia.internal.job.Changes;
import io.github.opcuamcp.tia.internal.job.Worker;
import io.github.opcuamcp.tia.internal.lifecycle.TrustDialog;
import io.github.opcuamcp.tia.internal.rows.Rows;
import io.github.opcuamcp.tia.internal.spec.SpecTools;
import io.github.opcuamcp.tia.simaticml.SimaticMlPack;
import java.util.List;

/**
 * The profile {@code tia}: TIA Portal through its HTTP bridge, and SimaticML and project specs
 * without one. {@link TiaSettings} is a default that a host may replace.
 */
public record TiaPack() implements Pack {
  @Override
  public void configure(Binder binder) {
    ToolBinder tools = ToolBinder.in(binder, "tia");
    OptionalBinder.newOptionalBinder(binder, TiaSettings.class)
        .setDefault()
        .toInstance(TiaSettings.builder().build());
    Provider<TiaSettings> settings = binder.getProvider(TiaSettings.class);
    binder.bind(BridgeSettings.class).toProvider(() -> settings.get().internal());
    for (Class<?> type :
        List.of(
            Bridge.class,
            Worker.class,
            Changes.class,
            Projects.class,
            Secrets.class,
            TrustDialog.class,
            Rows.class)) {
      binder.bind(type).in(Scopes.SINGLETON);
    }
    BridgeTools.bind(binder);
    tools.group(BridgeTools.class).configuration(TiaConfiguration.class);
    SpecTools.bind(tools);
    binder.install(new SimaticMlPack());
  }
}
