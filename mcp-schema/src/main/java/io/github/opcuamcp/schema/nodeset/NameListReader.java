package io.github.opcuamcp.schema.nodeset;

import io.github.opcuamcp.core.types.Definition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.xml.stream.XMLStreamException;

/**
 * Reads the value of a property that names an enumeration's values or an option set's bits. Files
 * that were exported from a server often have nothing else.
 */
record NameListReader(XmlCursor xml) {
  static final String ENUM_STRINGS = "EnumStrings";
  static final String ENUM_VALUES = "EnumValues";
  static final String OPTION_SET_VALUES = "OptionSetValues";
  static final Set<String> PROPERTIES = Set.of(ENUM_STRINGS, ENUM_VALUES, OPTION_SET_VALUES);

  /** The named entries of a Value element; none unless all of its entries can be read. */
  List<Definition.Item> items() throws XMLStreamException {
    List<Optional<Definition.Item>> entries = new ArrayList<>();
    while (xml.nextChild()) {
      while (xml.nextChild()) {
        entries.add(
            xml.name().equals("LocalizedText")
                ? Optional.of(new Definition.Item(text(), entries.size(), ""))
                : extensionObject());
      }
    }
    // An entry without a name is a gap in the numbering.
    return entries.stream().anyMatch(Optional::isEmpty)
        ? List.of()
        : entries.stream()
            .flatMap(Optional::stream)
            .filter(item -> !item.name().isEmpty())
            .toList();
  }

  private Optional<Definition.Item> extensionObject() throws XMLStreamException {
    List<Definition.Item> bodies = new ArrayList<>();
    xml.children("Body", () -> xml.children("EnumValueType", () -> bodies.add(enumValue())));
    return bodies.stream().findFirst();
  }

  private Definition.Item enumValue() throws XMLStreamException {
    long value = 0;
    String name = "";
    String description = "";
    while (xml.nextChild()) {
      switch (xml.name()) {
        case "Value" -> value = xml.number("Value", xml.text(), Long.MIN_VALUE, Long.MAX_VALUE);
        case "DisplayName" -> name = text();
        case "Description" -> description = text();
        default -> xml.skip();
      }
    }
    return new Definition.Item(name, value, description);
  }

  private String text() throws XMLStreamException {
    var text = new StringBuilder();
    xml.children("Text", () -> text.append(xml.text()));
    return text.toString();
  }
}
