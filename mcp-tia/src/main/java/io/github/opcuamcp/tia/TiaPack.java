package io.github.opcuamcp.tia;

import com.google.inject.Binder;
import com.google.inject.Scopes;
import com.google.inject.multibindings.OptionalBinder;
import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.core.ToolBinder;
import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.tia.internal.bridge.Bridge;
import io.github.opcuamcp.tia.internal.bridge.guard.Projects;
import io.github.opcuamcp.tia.internal.bridge.guard.Secrets;
import io.github.opcuamcp.tia.internal.bridge.job.Changes;
import io.github.opcuamcp.tia.internal.bridge.job.Worker;
import io.github.opcuamcp.tia.internal.bridge.lifecycle.TrustDialog;
import io.github.opcuamcp.tia.internal.bridge.rows.Rows;
import io.github.opcuamcp.tia.internal.bridge.spec.SpecTools;
import io.github.opcuamcp.tia.simaticml.SimaticMlPack;
import java.util.List;

/**
 * The profile {@code tia}: TIA Portal through its HTTP bridge, and SimaticML and project specs
 * without one. {@link TiaSettings} is a default that a host may replace.
 */
public record TiaPack() implements Pack {
  /** A record, so that Guice installs it once for both profiles. */
  private record Defaults() implements com.google.inject.Module {
    @Override
    public void configure(Binder binder) {
      OptionalBinder.newOptionalBinder(binder, TiaSettings.class)
          .setDefault()
          .toInstance(TiaSettings.builder().build());
    }
  }

  /**
   * The tools that need no bridge, under another profile, with the sessions that tia_explain reads
   * from.
   */
  @Internal
  public static Pack withoutBridge(String profile) {
    return binder -> {
      binder.install(new Defaults());
      SimaticMlPack.bind(binder, profile);
      SpecTools.bind(ToolBinder.in(binder, profile).withSessions());
    };
  }

  @Override
  public void configure(Binder binder) {
    ToolBinder tools = ToolBinder.in(binder, "tia");
    binder.install(new Defaults());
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
