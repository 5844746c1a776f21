package io.github.opcuamcp.schema.format;

import io.github.opcuamcp.schema.internal.json.TypeSchema;
import io.github.opcuamcp.schema.internal.xml.BsdWriter;
import io.github.opcuamcp.schema.internal.xml.XsdWriter;
import java.util.HashMap;
import java.util.Map;

/** The generator of each format: the host's where it gave one, and otherwise the built-in one. */
public record SchemaGenerators(Map<SchemaFormat, SchemaGenerator> replacements) {
  public SchemaGenerators {
    replacements = Map.copyOf(replacements);
  }

  public static SchemaGenerators builtIn() {
    return new SchemaGenerators(Map.of());
  }

  public SchemaGenerators with(SchemaFormat format, SchemaGenerator generator) {
    Map<SchemaFormat, SchemaGenerator> all = new HashMap<>(replacements);
    all.put(format, generator);
    return new SchemaGenerators(all);
  }

  public SchemaGenerator get(SchemaFormat format) {
    return replacements.getOrDefault(
        format,
        switch (format) {
          case XSD -> XsdWriter::write;
          case BSD -> BsdWriter::write;
          case JSON_COMPACT -> (types, out) -> TypeSchema.write(types, false, out);
          case JSON_VERBOSE -> (types, out) -> TypeSchema.write(types, true, out);
        });
  }
}
