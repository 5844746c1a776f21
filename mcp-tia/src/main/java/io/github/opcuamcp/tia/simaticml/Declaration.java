package io.github.opcuamcp.tia.simaticml;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * A section, member, array element, tag or constant.
 *
 * @param noun what it is, for a location
 * @param facts its type, address, start value and every setting that is not at its default
 */
record Declaration(
    String noun,
    String name,
    Map<String, String> facts,
    String comment,
    List<Declaration> children) {
  static final String SECTION = "section";
  static final String ELEMENT = "element";
  static final String TYPE = "type";
  static final String ADDRESS = "address";
  static final String START_VALUE = "start value";
  static final String VALUE = "value";
  static final String UNRENDERED = "unrendered content";

  private static final Map<String, String> DEFAULTS =
      Map.of(
          "ExternalAccessible",
          "true",
          "ExternalVisible",
          "true",
          "ExternalWritable",
          "true",
          "SetPoint",
          "false",
          "Remanence",
          "NonRetain",
          "Accessibility",
          "Public",
          "StartValue.IsBulkValue",
          "false");
  private static final Map<String, String> FACT_NAMES =
      Map.of("Datatype", TYPE, "DataTypeName", TYPE, "LogicalAddress", ADDRESS, "Value", VALUE);

  /** The sections below an Interface, or the members below a section or member. */
  static List<Declaration> below(Element parent, Map<String, String> parentFacts) {
    List<Declaration> found = new ArrayList<>();
    for (Element child : parent.children()) {
      switch (child.name()) {
        case "Sections" -> {
          child
              .attributes()
              .forEach((key, value) -> addFact(parentFacts, "Sections." + key, value));
          found.addAll(below(child, parentFacts));
        }
        case "Section" -> found.add(of(child, SECTION, "Name"));
        case "Member" -> found.add(of(child, "member", "Name"));
        case "Subelement" -> found.add(of(child, ELEMENT, "Path"));
        case "StartValue" -> {
          Texts.add(parentFacts, START_VALUE, child.text());
          Map<String, String> settings = child.attributes();
          settings.remove("Informative");
          settings.forEach((key, value) -> addFact(parentFacts, "StartValue." + key, value));
          addMarks(parentFacts, Vocabulary.unknownIn(child));
        }
        case "AttributeList" ->
            child.children().stream()
                .filter(setting -> !setting.isInformative())
                .forEach(
                    setting -> {
                      addFact(parentFacts, setting.attribute("Name"), setting.text());
                      addMarks(parentFacts, Vocabulary.unknownIn(setting));
                    });
        case "AssignedProDiagFB" -> addFact(parentFacts, child.name(), child.text());
        case "Comment" -> addMarks(parentFacts, Vocabulary.unknownIn(child));
        default -> addMarks(parentFacts, List.of(Vocabulary.mark(child)));
      }
    }
    if (!parent.text().isEmpty()) {
      addMarks(parentFacts, List.of(Vocabulary.mark(parent.head())));
    }
    return found;
  }

  private static Declaration of(Element element, String noun, String nameAttribute) {
    Map<String, String> facts = new LinkedHashMap<>();
    element
        .attributes()
        .forEach(
            (key, value) -> {
              if (!key.equals(nameAttribute) && !key.equals("Informative")) {
                addFact(facts, key, value);
              }
            });
    List<Declaration> children = below(element, facts);
    String comment = element.children("Comment").stream().map(Texts::of).collect(joining(" "));
    return new Declaration(noun, element.attribute(nameAttribute), facts, comment, children);
  }

  /** A tag, a constant, or another object of a list, such as a watch table's row. */
  static Declaration of(Outline object) {
    Map<String, String> facts = new LinkedHashMap<>();
    object
        .properties()
        .forEach(
            (key, value) -> {
              if (!key.equals("Name")) {
                addFact(facts, key, value);
              }
            });
    addMarks(facts, object.marks());
    addMarks(facts, object.networks().stream().map(Vocabulary::mark).toList());
    return new Declaration(
        object.kind(),
        object.name(),
        facts,
        String.join(" ", object.texts().values()),
        object.declarations());
  }

  private static void addFact(Map<String, String> facts, String key, String value) {
    if (!value.equals(DEFAULTS.get(key))) {
      Texts.add(facts, FACT_NAMES.getOrDefault(key, key), value);
    }
  }

  private static void addMarks(Map<String, String> facts, List<String> marks) {
    Texts.add(facts, UNRENDERED, String.join(" ", marks));
  }

  /** A fact's value, which is its default if it is left out; empty if it has none. */
  String fact(String key) {
    return facts.getOrDefault(key, DEFAULTS.getOrDefault(key, ""));
  }

  boolean isSection() {
    return noun.equals(SECTION);
  }

  String shownName() {
    return noun.equals(ELEMENT) ? "[" + Texts.oneLine(name) + "]" : Texts.name(name);
  }

  /** As SCL would declare it, without its comment and members. */
  String signature() {
    Map<String, String> rest = new LinkedHashMap<>(facts);
    boolean plain = Set.of("member", "tag", ELEMENT).contains(noun);
    var text =
        new StringBuilder(plain ? "" : noun.toUpperCase(Locale.ROOT) + " ").append(shownName());
    take(rest, ADDRESS, " AT ", text);
    take(rest, TYPE, " : ", text);
    take(rest, START_VALUE, " := ", text);
    take(rest, VALUE, " := ", text);
    String marks = rest.remove(UNRENDERED);
    return text + Texts.settings(rest) + (marks == null ? "" : " " + marks);
  }

  private static void take(Map<String, String> facts, String key, String lead, StringBuilder text) {
    String value = facts.remove(key);
    if (value != null) {
      text.append(lead).append(Texts.oneLine(value));
    }
  }
}
