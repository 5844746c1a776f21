package io.github.opcuamcp.schema.nodeset;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.types.Definition;
import io.github.opcuamcp.core.types.TypeIds;
import io.github.opcuamcp.schema.internal.TypeRules;
import io.github.opcuamcp.schema.nodeset.NodeSetFile.Declaration;
import io.github.opcuamcp.schema.nodeset.NodeSetFile.Link;
import io.github.opcuamcp.schema.nodeset.NodeSetFile.Member;
import io.github.opcuamcp.schema.nodeset.NodeSetFile.Model;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UnsupportedEncodingException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.IllegalCharsetNameException;
import java.nio.charset.UnsupportedCharsetException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamException;

/**
 * Reads a file in one pass, and keeps only its models, DataTypes, their encodings and name lists.
 */
final class NodeSetReader {
  private static final NodeAddress HAS_ENCODING = NodeAddress.standard(38);
  private static final NodeAddress HAS_SUBTYPE = NodeAddress.standard(45);
  private static final NodeAddress HAS_PROPERTY = NodeAddress.standard(46);
  private static final Pattern BROWSE_NAME = Pattern.compile("(?s)(?:(\\d{1,5}):)?(.*)");
  private static final long MAX_UINT32 = 0xFFFF_FFFFL;

  private final XmlCursor xml;
  private final NodeSetFile file;
  private final List<String> namespaces = new ArrayList<>(List.of(NodeAddress.UA_NAMESPACE));
  private final Map<String, String> aliases = new HashMap<>();
  private final Map<String, NodeAddress> parsedIds = new HashMap<>();

  private NodeSetReader(String name, XmlCursor xml) {
    this.xml = xml;
    this.file =
        new NodeSetFile(
            name,
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new HashMap<>(),
            new ArrayList<>(),
            new HashMap<>());
    // Files that people write often use these without declaring them.
    aliases.put("HasEncoding", HAS_ENCODING.toString());
    aliases.put("HasProperty", HAS_PROPERTY.toString());
    aliases.put("HasSubtype", HAS_SUBTYPE.toString());
  }

  static NodeSetFile read(String name, InputStream in) throws IOException {
    try {
      return new NodeSetReader(name, new XmlCursor(name, in)).nodeSet();
    } catch (UnsupportedEncodingException
        | UnsupportedCharsetException
        | IllegalCharsetNameException e) {
      throw new NodeSetException(
          name
              + ", line 1: the declared encoding is not known. Save the file as UTF-8, and declare that.",
          e);
    } catch (XMLStreamException e) {
      String place =
          name
              + ", line "
              + (e.getLocation() == null ? 1 : Math.max(1, e.getLocation().getLineNumber()));
      if (e.getNestedException() instanceof CharConversionException
          || e.getNestedException() instanceof CharacterCodingException
          || e.getNestedException() instanceof UnsupportedEncodingException) {
        throw new NodeSetException(
            place
                + ": from here on, the bytes are not text in the declared encoding. Save the file as UTF-8, and declare that.",
            e);
      }
      // The JDK's message starts with the position, and for a namespace fault is only a key.
      String cause =
          String.valueOf(e.getMessage())
              .replaceFirst("(?s)^ParseError.*?Message: ", "")
              .replaceFirst(
                  "(?s)^http://www.w3.org/TR/[^#]*#(\\w+).*",
                  "An XML namespace or its prefix is misused ($1).");
      throw new NodeSetException(place + ": the XML is cut short or not well-formed. " + cause, e);
    }
  }

  private NodeSetFile nodeSet() throws XMLStreamException {
    if (!xml.nextChild() || !xml.name().equals("UANodeSet")) {
      throw xml.fault("this is no NodeSet2 file, whose root element is <UANodeSet>");
    }
    while (xml.nextChild()) {
      switch (xml.name()) {
        case "NamespaceUris" -> xml.children("Uri", () -> namespaces.add(uri(xml.text())));
        case "Models" -> xml.children("Model", this::model);
        case "Aliases" ->
            xml.children("Alias", () -> aliases.put(xml.required("Alias"), xml.text()));
        case "UADataType" -> dataType();
        case "UAObject" -> object();
        case "UAVariable" -> variable();
        default -> xml.skip();
      }
    }
    // Reading on to the end finds what follows the root element.
    xml.nextChild();
    return file;
  }

  private String uri(String text) {
    if (text.isBlank() || !TypeRules.isText(text.strip())) {
      throw xml.fault("a namespace URI is empty or holds a control character");
    }
    return text.strip();
  }

  private void model() throws XMLStreamException {
    var model =
        new Model(
            uri(xml.required("ModelUri")),
            xml.attribute("Version").orElse(""),
            xml.attribute("XmlSchemaUri").filter(text -> !text.isBlank()).map(this::uri),
            new ArrayList<>());
    xml.children(
        "RequiredModel",
        () -> {
          model.requires().add(uri(xml.required("ModelUri")));
          xml.skip();
        });
    file.models().add(model);
  }

  private String nodeName() {
    String browseName = xml.attribute("BrowseName").orElse("");
    return browseName.substring(browseName.indexOf(':') + 1);
  }

  private void variable() throws XMLStreamException {
    String name = nodeName();
    if (!NameListReader.PROPERTIES.contains(name)) {
      xml.skip();
      return;
    }
    NodeAddress id = id(xml.required("NodeId"));
    List<Definition.Item> items = List.of();
    while (xml.nextChild()) {
      switch (xml.name()) {
        case "References" -> references(id);
        case "Value" -> items = new NameListReader(xml).items();
        default -> xml.skip();
      }
    }
    file.nameLists().put(id, new NodeSetFile.NameList(name, items));
  }

  private void object() throws XMLStreamException {
    String name = nodeName();
    if (!name.equals(NodeSetLinker.BINARY) && !name.equals(NodeSetLinker.XML)) {
      xml.skip();
      return;
    }
    NodeAddress id = id(xml.required("NodeId"));
    file.encodingNames().put(id, name);
    xml.children("References", () -> references(id));
  }

  private void dataType() throws XMLStreamException {
    NodeAddress id = id(xml.required("NodeId"));
    Matcher browseName = BROWSE_NAME.matcher(xml.required("BrowseName"));
    if (!browseName.matches() || browseName.group(2).isBlank()) {
      throw xml.fault("the BrowseName of " + id + " has no name");
    }
    String browseNamespace =
        namespace(browseName.group(1) == null ? 0 : Integer.parseInt(browseName.group(1)));
    boolean isAbstract = xml.flag("IsAbstract", false);
    String description = "";
    boolean isUnion = false;
    List<Member> members = null;
    while (xml.nextChild()) {
      switch (xml.name()) {
        case "Description" -> description = firstText(description);
        case "References" -> references(id);
        case "Definition" -> {
          if (members != null) {
            throw xml.fault(id + " has a second <Definition>");
          }
          isUnion = xml.flag("IsUnion", false);
          members = members();
        }
        default -> xml.skip();
      }
    }
    file.types()
        .add(
            new Declaration(
                id,
                browseName.group(2),
                browseNamespace,
                isAbstract,
                description,
                isUnion,
                Optional.ofNullable(members)));
  }

  /** A description may be repeated in several languages. */
  private String firstText(String earlier) throws XMLStreamException {
    String text = xml.text();
    return earlier.isEmpty() ? text : earlier;
  }

  private void references(NodeAddress node) throws XMLStreamException {
    xml.children(
        "Reference",
        () -> {
          String written = xml.required("ReferenceType").strip();
          String type = aliases.getOrDefault(written, written);
          boolean forward = xml.flag("IsForward", true);
          // A name that is no alias is some other reference, and no concern of a schema.
          NodeAddress kind = type.contains("=") ? id(type) : null;
          if (HAS_SUBTYPE.equals(kind)) {
            NodeAddress other = id(xml.text());
            file.supertypes().add(forward ? new Link(other, node) : new Link(node, other));
          } else if (HAS_ENCODING.equals(kind)) {
            NodeAddress other = id(xml.text());
            file.encodings().add(forward ? new Link(node, other) : new Link(other, node));
          } else if (HAS_PROPERTY.equals(kind)) {
            NodeAddress other = id(xml.text());
            file.properties().add(forward ? new Link(node, other) : new Link(other, node));
          } else {
            xml.skip();
          }
        });
  }

  private List<Member> members() throws XMLStreamException {
    List<Member> members = new ArrayList<>();
    while (xml.nextChild()) {
      // Skipping a misspelt field would shift all that follow it.
      if (!xml.name().equals("Field")) {
        throw xml.fault("a <Definition> holds only <Field> elements, not <" + xml.name() + ">");
      }
      members.add(member());
    }
    return members;
  }

  private Member member() throws XMLStreamException {
    String name = xml.required("Name");
    NodeAddress type = id(xml.attribute("DataType").orElse("i=24"));
    int rank = (int) xml.number("ValueRank", -1, Integer.MIN_VALUE, Integer.MAX_VALUE);
    List<Long> dimensions =
        xml.attribute("ArrayDimensions").filter(text -> !text.isBlank()).stream()
            .flatMap(text -> Stream.of(text.split(",", -1)))
            .map(text -> xml.number("ArrayDimensions", text, 0, MAX_UINT32))
            .toList();
    long maxLength = xml.number("MaxStringLength", 0, 0, MAX_UINT32);
    boolean optional = xml.flag("IsOptional", false);
    boolean subtypes = xml.flag("AllowSubTypes", false);
    long value = xml.number("Value", -1, Long.MIN_VALUE, Long.MAX_VALUE);
    String description = "";
    boolean nested = false;
    while (xml.nextChild()) {
      if (xml.name().equals("Description")) {
        description = firstText(description);
      } else {
        nested |= xml.name().equals("Definition");
        xml.skip();
      }
    }
    return new Member(
        new Definition.Field(
            name, type, rank, dimensions, maxLength, optional, subtypes, description),
        value,
        nested && (type.equals(TypeIds.BASE_DATA_TYPE) || type.equals(TypeIds.STRUCTURE)));
  }

  private NodeAddress id(String written) {
    return parsedIds.computeIfAbsent(
        aliases.getOrDefault(written.strip(), written.strip()), this::parse);
  }

  private NodeAddress parse(String text) {
    NodeAddress id;
    try {
      id = NodeAddress.parse(text);
    } catch (IllegalArgumentException e) {
      throw xml.fault(Json.excerpt(text) + " is neither a NodeId nor declared in <Aliases>");
    }
    return id.namespaceIndex() == 0
        ? id
        : new NodeAddress(namespace(id.namespaceIndex()), 0, id.identifier());
  }

  private String namespace(int index) {
    if (index >= namespaces.size()) {
      throw xml.fault(
          "the namespace index "
              + index
              + " is used, but <NamespaceUris> lists "
              + (namespaces.size() - 1));
    }
    return namespaces.get(index);
  }
}
