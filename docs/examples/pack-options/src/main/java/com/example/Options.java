package com.example;

import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.gms.GmsOptions;
import io.github.opcuamcp.gms.GmsPack;
import io.github.opcuamcp.schema.SchemaPack;
import io.github.opcuamcp.schema.format.SchemaFormat;
import io.github.opcuamcp.schema.format.SchemaGenerator;
import io.github.opcuamcp.schema.model.SchemaLimits;
import io.github.opcuamcp.schema.nodeset.NodeSets;
import io.github.opcuamcp.tia.simaticml.Difference;
import io.github.opcuamcp.tia.simaticml.SimaticMl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;

/** What the packs offer a Java host beside their tools. */
final class Options {
  private Options() {}

  static ToolSet gms(CoreSettings settings, int limit, Clock clock) {
    return ToolSet.builder()
        .add(new GmsPack())
        .replace(GmsOptions.class, GmsOptions.DEFAULT.withMaximumElements(limit))
        .replace(Clock.class, clock)
        .settings(settings)
        .build();
  }

  static ToolSet schemas(List<Path> nodeSetFiles, SchemaGenerator myGenerator) {
    SchemaPack pack =
        new SchemaPack()
            .withResolver(NodeSets.read(nodeSetFiles))
            .withLimits(SchemaLimits.CEILING.withMaxTypes(256))
            .withGenerator(SchemaFormat.XSD, myGenerator);
    return ToolSet.builder().add(pack).build();
  }

  static List<String> changes(Path oldFile, Path newFile) throws IOException {
    SimaticMl before = SimaticMl.parse(Files.readAllBytes(oldFile), "old.xml");
    SimaticMl after = SimaticMl.parse(Files.readAllBytes(newFile), "new.xml");
    return before.diff(after).changes().stream().map(Difference::describe).toList();
  }
}
