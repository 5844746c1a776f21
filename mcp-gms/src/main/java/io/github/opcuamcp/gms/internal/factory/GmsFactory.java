package io.github.opcuamcp.gms.internal.factory;

import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.core.PackContext;
import io.github.opcuamcp.core.PackFactory;
import io.github.opcuamcp.core.ToolBinder;
import io.github.opcuamcp.core.tool.Bounds;
import io.github.opcuamcp.gms.GmsOptions;
import io.github.opcuamcp.gms.GmsPack;
import java.util.Optional;

/** Makes {@link GmsPack}. */
public final class GmsFactory implements PackFactory<GmsFactory.Section> {
  /** See {@link GmsOptions}. */
  public record Section(
      @Bounds(min = 1, max = 4_096) Optional<Integer> maximumElements,
      @Bounds(min = 1, max = 100_000) Optional<Integer> maximumReferences,
      @Bounds(min = 1, max = 1_048_576) Optional<Integer> maximumSampleBytes) {}

  @Override
  public String profile() {
    return "gms";
  }

  @Override
  public Class<Section> settings() {
    return Section.class;
  }

  @Override
  public Pack create(Section section, PackContext context) {
    var options =
        new GmsOptions(
            section.maximumElements().orElse(GmsOptions.DEFAULT.maximumElements()),
            section.maximumReferences().orElse(GmsOptions.DEFAULT.maximumReferences()),
            section.maximumSampleBytes().orElse(GmsOptions.DEFAULT.maximumSampleBytes()));
    return binder -> {
      binder.install(new GmsPack());
      ToolBinder.replace(binder, GmsOptions.class).toInstance(options);
    };
  }
}
