package io.github.opcuamcp.tia.simaticml;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Writes a GRAPH sequencer as an outline of its steps, transitions and links. */
final class GraphText {
  private static final Set<String> LISTS =
      Set.of(
          "Steps",
          "Transitions",
          "Branches",
          "Connections",
          "Actions",
          "Supervisions",
          "Interlocks");
  private static final Pattern SECTION =
      Pattern.compile(
          "P(re|ost)Operations|PermanentOperation|Sequence|Step|Transition|Branch|Supervision|Interlock|Alarm\\w*");

  private final List<Line> lines = new ArrayList<>();

  private GraphText() {}

  static List<Line> lines(Element graph) {
    var writer = new GraphText();
    graph.children().forEach(child -> writer.write(child, "", ""));
    return writer.lines;
  }

  private void write(Element element, String place, String indent) {
    if (LISTS.contains(element.name()) && element.attributes().isEmpty()) {
      element.children().forEach(child -> write(child, place, indent));
    } else if (SECTION.matcher(element.name()).matches() && !element.is("AlarmText")) {
      section(element, place, indent);
    } else {
      leaf(element).forEach(line -> lines.add(line.within(place, indent)));
    }
  }

  private void section(Element element, String outer, String indent) {
    Map<String, String> settings = element.attributes();
    settings.remove("IsMissing", "false");
    settings.remove("Init", "false");
    Texts.add(settings, "Value", element.text());
    String number = settings.remove("Number");
    String name = settings.remove("Name");
    String title =
        element.name()
            + (number == null ? "" : " " + number)
            + (name == null ? "" : " " + Texts.quoted(name));
    String place = number == null ? outer : title;
    lines.add(Line.statement(title + Texts.settings(settings)).within(place, indent));
    element.children().forEach(child -> write(child, place, indent + "  "));
  }

  private static List<Line> leaf(Element element) {
    List<Line> lines = new ArrayList<>();
    switch (element.name()) {
      case "FlgNet" -> lines.addAll(LadderText.lines(element));
      case "Action" -> lines.addAll(action(element));
      case "Connection" -> {
        return List.of(
            Line.statement(
                element.children().stream().map(GraphText::connectionPart).collect(joining())));
      }
      case "Title", "Comment", "StepName", "TransitionName", "AlarmText" -> {
        if (!Texts.of(element).isEmpty()) {
          lines.add(Line.comment(Texts.of(element)));
        }
      }
      case "Token" -> lines.add(Line.statement(SourceText.operand(element)));
      default -> {
        return List.of(Line.statement(Vocabulary.mark(element)));
      }
    }
    Vocabulary.unknownIn(element).forEach(mark -> lines.add(Line.statement(mark)));
    return lines;
  }

  private static List<Line> action(Element action) {
    Map<String, String> settings = action.attributes();
    String qualifier = requireNonNullElse(settings.remove("Qualifier"), "");
    String prefix = (qualifier + Texts.settings(settings)).strip();
    List<Line> body = SourceText.lines(action);
    if (prefix.isEmpty() && body.isEmpty()) {
      return List.of(); // Every action table ends with an empty row.
    }
    return List.of(
        Line.of(
            prefix + " " + body.stream().map(Line::text).collect(joining("\n")),
            prefix + " " + body.stream().map(Line::code).collect(joining(" ")),
            ""));
  }

  private static String connectionPart(Element part) {
    boolean isPlain =
        part.attributes().isEmpty()
            && (part.is("LinkType") ? part.children().isEmpty() : part.text().isEmpty());
    if (!isPlain) {
      return " " + Vocabulary.mark(part) + " ";
    }
    return switch (part.name()) {
      case "NodeFrom" -> nodes(part) + " -> ";
      case "NodeTo" -> nodes(part);
      case "LinkType" -> part.text().equals("Direct") ? "" : " (" + part.text() + ")";
      default -> " " + Vocabulary.mark(part);
    };
  }

  private static String nodes(Element end) {
    return end.children().stream()
        .map(
            node -> {
              Map<String, String> settings = node.attributes();
              String number = settings.remove("Number");
              return node.children().isEmpty()
                  ? node.name().replaceFirst("Ref$", "")
                      + (number == null ? "" : " " + number)
                      + Texts.settings(settings)
                  : Vocabulary.mark(node);
            })
        .collect(joining(", "));
  }
}
