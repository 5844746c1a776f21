package io.github.opcuamcp.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.schema.nodeset.NodeSets;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The test model, and small NodeSets made on the spot. */
public final class Kiln {
  public static final String URI = "urn:test:kiln";

  private Kiln() {}

  public static String id(String name) {
    return "nsu=" + URI + ";s=" + name;
  }

  public static String xml() {
    try (InputStream in = Kiln.class.getResourceAsStream("/kiln.nodeset2.xml")) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A NodeSet of the same namespace with other nodes. */
  public static String nodeSet(String nodes) {
    return "<UANodeSet><NamespaceUris><Uri>"
        + URI
        + "</Uri></NamespaceUris>\n"
        + nodes
        + "</UANodeSet>";
  }

  /** A UADataType whose id is its name. Each field is the attributes of a Field. */
  public static String type(String name, String supertype, String... fields) {
    return "<UADataType NodeId='ns=1;s=%s' BrowseName='1:%s'><References><Reference ReferenceType='i=45' IsForward='false'>%s</Reference></References><Definition>%s</Definition></UADataType>\n"
        .formatted(
            name,
            name,
            supertype,
            Stream.of(fields).map(field -> "<Field " + field + "/>").collect(joining()));
  }

  public static Path save(Path folder, String xml) {
    try {
      return Files.writeString(Files.createTempFile(folder, "model", ".xml"), xml);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static SchemaPack pack(Path folder, String xml) {
    return new SchemaPack().withResolver(NodeSets.read(List.of(save(folder, xml))));
  }

  public static ToolHarness tools(Path folder, SchemaPack pack) {
    return ToolHarness.of(builder(folder, pack));
  }

  /** The transfer root is the folder's {@code out}. */
  public static ToolSet.Builder builder(Path folder, SchemaPack pack) {
    return ToolSet.builder().add(pack).settings(settings(folder).build());
  }

  public static CoreSettings.Builder settings(Path folder) {
    try {
      return CoreSettings.builder()
          .stateDir(folder.resolve("state"))
          .transferRoot(Files.createDirectories(folder.resolve("out")).toRealPath());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The inline text of {@code schema_generate}; options are keys and values in turn. */
  public static String generate(ToolHarness tools, String typeId, Object... options) {
    return tools
        .ok("schema_generate", "typeId", typeId, "options", ToolHarness.arguments(options))
        .get("content")
        .asText();
  }
}
