package io.github.opcuamcp.bench;

import io.github.opcuamcp.core.types.DataType;
import io.github.opcuamcp.schema.SchemaPack;
import io.github.opcuamcp.schema.format.SchemaFormat;
import io.github.opcuamcp.schema.internal.tools.Catalog;
import io.github.opcuamcp.schema.model.TypeClosure;
import io.github.opcuamcp.schema.nodeset.NodeSets;
import io.github.opcuamcp.testkit.Lab;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Loading the official NodeSets and writing all their schemas, beside only parsing the XML. */
final class SchemaBench {
  private SchemaBench() {}

  static void run(Table table) throws Exception {
    List<Path> files;
    try (Stream<Path> tree = Files.walk(Lab.data("nodesets"))) {
      files = tree.filter(file -> file.toString().endsWith(".xml")).toList();
    }
    double[] millis = Timing.medians(150, 51, () -> generate(files), () -> parse(files));
    table.atMost(
        "Load " + files.size() + " NodeSets and write each namespace in four formats",
        millis[0],
        "bare StAX pass",
        millis[1],
        "ms",
        3);
  }

  private static void generate(List<Path> files) throws IOException {
    SchemaPack pack = new SchemaPack().withResolver(NodeSets.read(files));
    for (String uri : pack.resolver().namespaces()) {
      Optional<DataType> member = pack.resolver().typesIn(uri).findFirst();
      if (member.isPresent()) {
        for (SchemaFormat format : SchemaFormat.values()) {
          // Each format collects its own closure, as four calls of schema_generate would.
          TypeClosure closure =
              Catalog.registered(pack.limits(), pack.resolver()).ofNamespace(member.get().id());
          var out = new ByteArrayOutputStream();
          pack.generators().get(format).write(closure, out);
          if (closure.ownTypes().isEmpty() || out.size() == 0) {
            throw new IllegalStateException("No " + format + " for " + uri);
          }
        }
      }
    }
  }

  private static void parse(List<Path> files) throws IOException, XMLStreamException {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    for (Path file : files) {
      try (InputStream in = Files.newInputStream(file)) {
        XMLStreamReader xml = factory.createXMLStreamReader(in);
        while (xml.hasNext()) {
          xml.next();
        }
      }
    }
  }
}
