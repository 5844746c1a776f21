package io.github.opcuamcp.tia.simaticml;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes a whole export as text. */
final class Listing {
  private static final String LANGUAGE = "ProgrammingLanguage";
  private static final Map<String, String> SECTIONS =
      Map.of(
          "Input",
          "VAR_INPUT",
          "Output",
          "VAR_OUTPUT",
          "InOut",
          "VAR_IN_OUT",
          "Static",
          "VAR",
          "Temp",
          "VAR_TEMP",
          "Constant",
          "VAR CONSTANT",
          "Return",
          "VAR_RETURN");

  private final StringBuilder out = new StringBuilder();

  private Listing() {}

  static String of(Element root, List<String> notes) {
    var listing = new Listing();
    notes.forEach(note -> listing.row("", Texts.asComment(note)));
    for (Element child : root.children()) {
      if (Outline.isObject(child)) {
        listing.object(Outline.of(child));
      } else if (child.is("Engineering") && child.children().isEmpty()) {
        listing.row("", Texts.asComment("TIA Portal " + child.attribute("version")));
      } else {
        listing.row("", Vocabulary.mark(child));
      }
    }
    return listing.out.toString();
  }

  /** One network's title and code, as a change shows it. */
  static String ofNetwork(Element network) {
    var listing = new Listing();
    listing.body(Outline.of(network), "");
    return listing.out.isEmpty() ? "(empty)" : listing.out.toString().stripTrailing();
  }

  static String ofDeclaration(Declaration declaration) {
    var listing = new Listing();
    listing.declaration(declaration, "");
    return listing.out.toString().stripTrailing();
  }

  private void object(Outline object) {
    Map<String, String> settings = new LinkedHashMap<>(object.properties());
    settings.remove("Name");
    String language = requireNonNullElse(settings.remove(LANGUAGE), "");
    row(
        "",
        object.kind()
            + " "
            + Texts.quoted(object.name())
            + (language.isEmpty() ? "" : " (" + Texts.oneLine(language) + ")")
            + Texts.settings(settings));
    body(object, "");
    int number = 0;
    for (Element element : object.networks()) {
      Outline network = Outline.of(element);
      Map<String, String> own = new LinkedHashMap<>(network.properties());
      own.remove(LANGUAGE, language);
      row("", "NETWORK " + ++number + Texts.settings(own));
      body(network, "  ");
      network.networks().forEach(nested -> row("  ", Vocabulary.mark(nested)));
    }
  }

  private void body(Outline outline, String indent) {
    Map<String, String> texts = new LinkedHashMap<>(outline.texts());
    String title = texts.remove("title");
    if (title != null) {
      row(indent, Texts.asComment("Title: " + title));
    }
    texts.values().forEach(text -> row(indent, Texts.asComment(text)));
    outline.declarations().forEach(declaration -> declaration(declaration, indent));
    outline.lines().forEach(line -> row(indent, line.text()));
  }

  private void declaration(Declaration declaration, String indent) {
    List<Declaration> children = declaration.children();
    if (!declaration.isSection()) {
      String comment = declaration.comment();
      row(
          indent,
          declaration.signature()
              + (children.isEmpty() ? ";" : "")
              + (comment.isEmpty() ? "" : " " + Texts.asComment(comment)));
      children.forEach(child -> declaration(child, indent + "  "));
    } else if (declaration.name().equals("None") && declaration.facts().isEmpty()) {
      children.forEach(child -> declaration(child, indent));
    } else if (!children.isEmpty() || !declaration.facts().isEmpty()) {
      row(
          indent,
          SECTIONS.getOrDefault(declaration.name(), "VAR " + Texts.name(declaration.name()))
              + Texts.settings(declaration.facts()));
      children.forEach(child -> declaration(child, indent + "  "));
      row(indent, "END_VAR");
    }
  }

  private void row(String indent, String text) {
    out.append(text.isEmpty() ? "" : indent).append(text.replace("\n", "\n" + indent)).append('\n');
  }
}
