package io.github.opcuamcp.tia.simaticml;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * One exported object, or one of its networks, sorted into the parts that an engineer knows.
 *
 * @param properties the settings of its AttributeList that have a value
 * @param texts its title and comment, where it has them
 * @param sources the NetworkSource of a network
 * @param networks the CompileUnits of a block, which are read only when needed
 * @param marks what fits none of these
 */
record Outline(
    String kind,
    Map<String, String> properties,
    Map<String, String> texts,
    List<Declaration> declarations,
    List<Element> sources,
    List<Element> networks,
    List<String> marks) {
  private static final Map<String, String> KINDS =
      Map.of(
          "SW.Types.PlcStruct",
          "UDT",
          "SW.Tags.PlcTagTable",
          "TagTable",
          "SW.Tags.PlcTag",
          "tag",
          "SW.Tags.PlcUserConstant",
          "constant");

  static boolean isObject(Element element) {
    return element.name().startsWith("SW.") || element.name().startsWith("Hmi.");
  }

  static String kindOf(Element object) {
    return KINDS.getOrDefault(
        object.name(),
        object.name().startsWith("SW.")
            ? object.name().substring(object.name().lastIndexOf('.') + 1)
            : object.name());
  }

  static Outline of(Element object) {
    var outline =
        new Outline(
            kindOf(object),
            new LinkedHashMap<>(),
            new LinkedHashMap<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>());
    Map<String, String> attributes = object.attributes();
    attributes.remove("CompositionName");
    outline.properties.putAll(attributes);
    for (Element list : object.children()) {
      switch (list.name()) {
        case "AttributeList" -> list.children().forEach(outline::addAttribute);
        case "ObjectList" -> list.children().forEach(outline::addObject);
        default -> outline.marks.add(Vocabulary.mark(list));
      }
    }
    return outline;
  }

  private void addAttribute(Element attribute) {
    if (attribute.is("Interface")) {
      declarations.addAll(Declaration.below(attribute, properties));
    } else if (attribute.is("NetworkSource")) {
      sources.add(attribute);
    } else if (attribute.children().isEmpty()
        && Set.of("ReadOnly").containsAll(attribute.attributes().keySet())) {
      Texts.add(properties, attribute.name(), attribute.text());
    } else {
      marks.add(Vocabulary.mark(attribute));
    }
  }

  private void addObject(Element object) {
    if (object.is("MultilingualText")) {
      Texts.add(
          texts, object.attribute("CompositionName").toLowerCase(Locale.ROOT), Texts.of(object));
      object.walk(
          part -> {
            if (!Set.of(
                    "MultilingualText",
                    "ObjectList",
                    "MultilingualTextItem",
                    "AttributeList",
                    "Culture",
                    "Text")
                .contains(part.name())) {
              marks.add(Vocabulary.mark(part.head()));
            }
          });
    } else if (object.name().endsWith(".CompileUnit")) {
      networks.add(object);
    } else if (isObject(object)) {
      declarations.add(Declaration.of(of(object)));
    } else {
      marks.add(Vocabulary.mark(object));
    }
  }

  String name() {
    return properties.getOrDefault("Name", "");
  }

  /** A network's statements, followed by a mark for whatever they do not show. */
  List<Line> lines() {
    List<Line> lines = new ArrayList<>();
    for (Element source : sources) {
      for (Element code : source.children()) {
        switch (code.name()) {
          case "FlgNet" -> lines.addAll(LadderText.lines(code));
          case "StructuredText", "StatementList" -> lines.addAll(SourceText.lines(code));
          case "Graph" -> lines.addAll(GraphText.lines(code));
          default -> {}
        }
      }
      Vocabulary.unknownIn(source).forEach(mark -> lines.add(Line.statement(mark)));
    }
    marks.forEach(mark -> lines.add(Line.statement(mark)));
    return lines;
  }
}
