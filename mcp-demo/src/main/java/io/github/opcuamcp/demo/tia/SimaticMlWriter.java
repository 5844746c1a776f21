package io.github.opcuamcp.demo.tia;

import java.io.StringWriter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Writes a simulated block in the form of a V21 export. */
final class SimaticMlWriter {
  private static final String SCHEMAS = "http://www.siemens.com/automation/Openness/SW/";

  private final XMLStreamWriter xml;
  private int lastUid = 20;

  private SimaticMlWriter(XMLStreamWriter xml) {
    this.xml = xml;
  }

  static String write(
      String element,
      Map<String, String> attributes,
      Optional<SclBlock> source,
      Instant created,
      String options) {
    var text = new StringWriter();
    try {
      var writer =
          new SimaticMlWriter(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text));
      writer.xml.writeStartDocument("utf-8", "1.0");
      writer.open("Document").open("Engineering", "version", "V21").close(1);
      writer
          .open("DocumentInfo")
          .open("Created")
          .text(created.toString())
          .open("ExportSetting")
          .text(options)
          .close(1);
      writer.open(element, "ID", "0").open("AttributeList");
      writer.members(source.map(SclBlock::members).orElse(List.of()));
      for (Map.Entry<String, String> attribute : attributes.entrySet()) {
        writer.open(attribute.getKey()).text(attribute.getValue());
      }
      writer.close(1);
      if (element.matches("SW\\.Blocks\\.(OB|FB|FC)")) {
        writer.network(
            source.map(SclBlock::body).orElse(""),
            attributes.getOrDefault("ProgrammingLanguage", "SCL"));
      }
      writer.xml.writeEndDocument();
      writer.xml.close();
    } catch (XMLStreamException e) {
      throw new IllegalStateException(e);
    }
    return text.toString();
  }

  private void members(List<SclBlock.Member> members) throws XMLStreamException {
    open("Interface").open("Sections", "xmlns", SCHEMAS + "Interface/v5");
    for (String section : List.of("Input", "Output", "InOut", "Static", "Temp")) {
      open("Section", "Name", section);
      for (SclBlock.Member member :
          members.stream().filter(each -> each.section().equals(section)).toList()) {
        open("Member", "Name", member.name(), "Datatype", member.dataType());
        if (member.startValue().isPresent()) {
          open("StartValue").text(member.startValue().get());
        }
        close(1);
      }
      close(1);
    }
    close(2);
  }

  private void network(String body, String language) throws XMLStreamException {
    open("ObjectList")
        .open("SW.Blocks.CompileUnit", "ID", "1", "CompositionName", "CompileUnits")
        .open("AttributeList")
        .open("NetworkSource");
    if (!body.isEmpty()) {
      open("StructuredText", "xmlns", SCHEMAS + "NetworkSource/StructuredText/v4");
      for (String token : SclBlock.TOKEN.matcher(body).results().map(MatchResult::group).toList()) {
        token(token);
      }
      close(1);
    }
    close(1).open("ProgrammingLanguage").text(language);
  }

  private void token(String token) throws XMLStreamException {
    if (token.equals("\n")) {
      numbered("NewLine").close(1);
    } else if (token.isBlank()) {
      numbered("Blank", "Num", Integer.toString(token.length())).close(1);
    } else if (token.startsWith("//")) {
      numbered("LineComment").numbered("Text").text(token.substring(2)).close(1);
    } else if (token.matches("#\\w+|\".+\"")) {
      numbered("Access", "Scope", token.startsWith("#") ? "LocalVariable" : "GlobalVariable")
          .numbered("Symbol")
          .numbered("Component", "Name", token.replaceAll("^#|\"", ""))
          .close(3);
    } else if (token.matches("(?i)\\d.*|'.*'|\\w+#.+|TRUE|FALSE")) {
      numbered("Access", "Scope", "LiteralConstant")
          .numbered("Constant")
          .numbered("ConstantValue")
          .text(token)
          .close(2);
    } else {
      numbered("Token", "Text", token).close(1);
    }
  }

  private SimaticMlWriter numbered(String element, String... attributes) throws XMLStreamException {
    open(element, attributes).xml.writeAttribute("UId", Integer.toString(++lastUid));
    return this;
  }

  private SimaticMlWriter open(String element, String... attributes) throws XMLStreamException {
    xml.writeCharacters("\n");
    xml.writeStartElement(element);
    for (int i = 0; i < attributes.length; i += 2) {
      xml.writeAttribute(attributes[i], attributes[i + 1]);
    }
    return this;
  }

  /** Fills the open element, and closes it. */
  private SimaticMlWriter text(String text) throws XMLStreamException {
    xml.writeCharacters(text);
    return close(1);
  }

  private SimaticMlWriter close(int elements) throws XMLStreamException {
    for (int i = 0; i < elements; i++) {
      xml.writeEndElement();
    }
    return this;
  }
}
