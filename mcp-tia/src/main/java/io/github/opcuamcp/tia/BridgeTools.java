package io.github.opcuamcp.tia;

import com.google.inject.Binder;
import com.google.inject.TypeLiteral;
import com.google.inject.multibindings.Multibinder;
import com.google.inject.name.Names;
import io.github.opcuamcp.core.ToolGroup;
import io.github.opcuamcp.core.internal.call.lifetime.Owned;
import io.github.opcuamcp.core.tool.AnyTool;
import io.github.opcuamcp.core.tool.Effect;
import io.github.opcuamcp.tia.internal.bridge.code.ApplySpec;
import io.github.opcuamcp.tia.internal.bridge.code.ExportTools;
import io.github.opcuamcp.tia.internal.bridge.deploy.Download;
import io.github.opcuamcp.tia.internal.bridge.deploy.OnlineRows;
import io.github.opcuamcp.tia.internal.bridge.deploy.Upload;
import io.github.opcuamcp.tia.internal.bridge.guide.Guide;
import io.github.opcuamcp.tia.internal.bridge.job.JobStatus;
import io.github.opcuamcp.tia.internal.bridge.job.Worker;
import io.github.opcuamcp.tia.internal.bridge.lifecycle.Lifecycle;
import io.github.opcuamcp.tia.internal.bridge.lifecycle.Ping;
import io.github.opcuamcp.tia.internal.bridge.lifecycle.SavingRows;
import io.github.opcuamcp.tia.internal.bridge.objects.ObjectRows;
import io.github.opcuamcp.tia.internal.bridge.rows.BlockRows;
import io.github.opcuamcp.tia.internal.bridge.rows.CodeRows;
import io.github.opcuamcp.tia.internal.bridge.rows.HardwareRows;
import io.github.opcuamcp.tia.internal.bridge.rows.ReadRows;
import io.github.opcuamcp.tia.internal.bridge.rows.TagRows;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Every tool that works with the bridge. In read-only mode, only those that read. */
final class BridgeTools implements ToolGroup {
  // Keeps these sets apart from any that the host's own injector has.
  private static final String OURS = "io.github.opcuamcp.tia";

  private final List<AnyTool<?, ?>> tools = new ArrayList<>();

  @Inject
  BridgeTools(
      @Named(OURS) Set<AnyTool<?, ?>> single,
      @Named(OURS) Set<ToolGroup> areas,
      TiaSettings settings,
      Worker worker,
      Owned lifetime) {
    lifetime.own(worker);
    tools.addAll(single);
    areas.forEach(area -> tools.addAll(area.tools()));
    tools.removeIf(tool -> settings.readOnly() && tool.spec().effect() != Effect.READ);
  }

  static void bind(Binder binder) {
    Multibinder<AnyTool<?, ?>> single =
        Multibinder.newSetBinder(binder, new TypeLiteral<AnyTool<?, ?>>() {}, Names.named(OURS));
    List.of(Ping.class, Guide.class, JobStatus.class, Download.class, Upload.class, ApplySpec.class)
        .forEach(tool -> single.addBinding().to(tool));
    Multibinder<ToolGroup> areas =
        Multibinder.newSetBinder(binder, ToolGroup.class, Names.named(OURS));
    List.of(
            ReadRows.class,
            Lifecycle.class,
            SavingRows.class,
            HardwareRows.class,
            TagRows.class,
            BlockRows.class,
            CodeRows.class,
            ObjectRows.class,
            OnlineRows.class,
            ExportTools.class)
        .forEach(area -> areas.addBinding().to(area));
  }

  @Override
  public List<AnyTool<?, ?>> tools() {
    return List.copyOf(tools);
  }
}
