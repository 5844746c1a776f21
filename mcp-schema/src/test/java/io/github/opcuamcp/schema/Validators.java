package io.github.opcuamcp.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import io.github.opcuamcp.core.json.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import javax.xml.XMLConstants;
import javax.xml.parsers.*;
import javax.xml.transform.Source;
import javax.xml.transform.stream.StreamSource;
import javax.xml.validation.SchemaFactory;
import org.w3c.dom.Element;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;

/** Validators that we did not write. None of them fetches anything. */
public final class Validators {
  private static final Schema META =
      registry().getSchema(SchemaLocation.of("https://json-schema.org/draft/2020-12/schema"));

  private Validators() {}

  private static SchemaRegistry registry() {
    return SchemaRegistry.withDefaultDialect(
        SpecificationVersion.DRAFT_2020_12,
        builder ->
            builder.schemaRegistryConfig(
                SchemaRegistryConfig.builder().formatAssertionsEnabled(true).build()));
  }

  /** networknt's test of a value. The schema must itself be valid, and its references resolve. */
  public static Predicate<JsonNode> json(String text) {
    JsonNode tree = Json.parse(text);
    assertThat(META.validate(tree)).isEmpty();
    Schema schema = registry().getSchema(tree);
    schema.initializeValidators();
    return value -> schema.validate(value).isEmpty();
  }

  /** Compiles with the JDK. Imported schemas come first. */
  public static javax.xml.validation.Schema xsd(List<String> documents) throws SAXException {
    SchemaFactory factory = SchemaFactory.newDefaultInstance();
    factory.setProperty(XMLConstants.ACCESS_EXTERNAL_SCHEMA, "");
    factory.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
    return factory.newSchema(documents.stream().map(Validators::source).toArray(Source[]::new));
  }

  public static StreamSource source(String xml) {
    return new StreamSource(new ByteArrayInputStream(xml.getBytes(UTF_8)));
  }

  public static Element parse(String xml) {
    try {
      return DocumentBuilderFactory.newDefaultNSInstance()
          .newDocumentBuilder()
          .parse(new InputSource(new ByteArrayInputStream(xml.getBytes(UTF_8))))
          .getDocumentElement();
    } catch (IOException | SAXException | ParserConfigurationException e) {
      throw new AssertionError(e);
    }
  }

  /** The elements of a local name anywhere below another. */
  public static List<Element> below(Element parent, String name) {
    var nodes = parent.getElementsByTagNameNS("*", name);
    return IntStream.range(0, nodes.getLength()).mapToObj(i -> (Element) nodes.item(i)).toList();
  }
}
