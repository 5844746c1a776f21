package io.github.opcuamcp.tia.simaticml;

import static java.util.stream.Collectors.joining;

import io.github.opcuamcp.tia.simaticml.Wiring.Part;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Writes a LAD or FBD network as expressions, assignments and calls. A part gets its short form
 * only if its pins and settings are the usual ones. Any other part is written as a call with named
 * pins, which needs no knowledge of the instruction.
 */
final class LadderText {
  private static final int ROW_WIDTH = 100;
  private static final int LONGEST_EXPRESSION = 1000;
  private static final Map<String, String> GATES = Map.of("A", "AND", "O", "OR", "X", "XOR");
  private static final Map<String, String> COMPARISONS =
      Map.of("Eq", "=", "Ne", "<>", "Gt", ">", "Ge", ">=", "Lt", "<", "Le", "<=");

  private final Wiring wiring;
  private final List<Line> lines = new ArrayList<>();
  private final Map<Part, Expression> results = new HashMap<>();
  private final Map<Part, String> labels = new HashMap<>();
  // Gates whose value has been read in the network, but not yet written in the text.
  private final Set<Part> pending = new LinkedHashSet<>();
  private int names;

  private LadderText(Wiring wiring) {
    this.wiring = wiring;
  }

  static List<Line> lines(Element net) {
    var writer = new LadderText(new Wiring(net));
    net.children("Labels")
        .forEach(
            labels -> labels.children().forEach(label -> writer.say(SourceText.operand(label))));
    net.walk(
        element -> {
          String comment =
              element.is("Comment") ? Texts.of(element) : element.is("Text") ? element.text() : "";
          if (!comment.isEmpty()) {
            writer.lines.add(Line.comment(comment));
          }
        });
    writer.writeParts();
    return writer.lines;
  }

  private void writeParts() {
    Set<Part> ordered = new LinkedHashSet<>(wiring.inSignalOrder());
    for (Part part : ordered) {
      part.inputs.values().stream()
          .filter(end -> end.is("NameCon"))
          .map(wiring::part)
          .forEach(pending::remove);
      if (!onlyReads(part)) {
        // This part may write an operand that a parallel branch has already read.
        pending.forEach(gate -> results.computeIfPresent(gate, (key, value) -> named(value)));
        pending.clear();
      }
      if (part.isCall() || part.element.has("Instance") || !shortForm(part)) {
        box(part);
      }
    }
    wiring.parts().stream().filter(part -> !ordered.contains(part)).forEach(this::box);
    for (List<Part> branches : wiring.reorderedBranches()) {
      say(
          "BRANCH ORDER "
              + branches.stream()
                  .map(part -> part.name() + " (part " + (part.position + 1) + ")")
                  .collect(joining(", "))
              + ";");
    }
    wiring
        .unwiredOperands()
        .forEach(access -> say("UNCONNECTED " + SourceText.operand(access) + ";"));
    wiring.unexplained().forEach(wire -> say(Vocabulary.mark(wire)));
  }

  private static boolean onlyReads(Part part) {
    String name = part.name();
    return !part.isCall()
        && (GATES.containsKey(name)
            || COMPARISONS.containsKey(name)
            || name.endsWith("Contact")
            || Set.of("Not", "PBox", "NBox").contains(name));
  }

  private boolean shortForm(Part part) {
    String name = part.name();
    Map<String, String> settings = settings(part);
    if (GATES.containsKey(name)) {
      List<String> pins =
          IntStream.rangeClosed(1, part.inputs.size()).mapToObj(i -> "in" + i).toList();
      return !pins.isEmpty()
          && settings.equals(Map.of("Card", Integer.toString(pins.size())))
          && fits(part, pins)
          && result(
              part,
              Expression.join(
                  GATES.get(name), pins.stream().map(pin -> input(part, pin)).toList()));
    } else if (COMPARISONS.containsKey(name)) {
      if (!fits(part, List.of("pre", "in1", "in2"))) {
        return false;
      }
      String test =
          input(part, "in1").bracketed()
              + " "
              + COMPARISONS.get(name)
              + " "
              + input(part, "in2").bracketed();
      return result(
          part, power(part, "pre").and(new Expression(test + Texts.settings(settings), name)));
    } else if (name.equals("Move")) {
      settings.remove("DisabledENO"); // Without a use of eno, this changes nothing.
      return settings.equals(Map.of("Card", "1")) && move(part);
    }
    return settings.isEmpty() && bitLogic(part);
  }

  private boolean bitLogic(Part part) {
    String name = part.name();
    return switch (name) {
      case "Contact" ->
          fits(part, List.of("in", "operand"))
              && result(part, input(part, "in").and(input(part, "operand")));
      case "Not" -> fits(part, List.of("in")) && result(part, input(part, "in").negatedIf(true));
      case "PContact", "NContact" ->
          fits(part, List.of("pre", "operand", "bit"))
              && result(
                  part,
                  power(part, "pre")
                      .and(edge(part, name.startsWith("P") ? "RISING" : "FALLING", "operand")));
      case "PBox", "NBox" ->
          fits(part, List.of("in", "bit"))
              && result(part, edge(part, name.charAt(0) + "_TRIG", "in"));
      case "Coil", "SCoil", "RCoil" -> fits(part, List.of("in", "operand")) && coil(part);
      case "TrCoil" -> graphCoil(part, "TRANSITION");
      case "IlCoil" -> graphCoil(part, "INTERLOCK");
      case "SvCoil" -> graphCoil(part, "SUPERVISION");
      default -> false;
    };
  }

  /** True if the part uses no pins but these inputs and {@code out}. */
  private static boolean fits(Part part, List<String> inputs) {
    Set<String> allowed = new HashSet<>(inputs);
    Set<String> negated = new HashSet<>(part.negatedPins);
    negated.remove("out");
    return allowed.containsAll(part.inputs.keySet())
        && allowed.containsAll(negated)
        && Set.of("out").containsAll(part.outputs.keySet());
  }

  private Expression edge(Part part, String function, String signal) {
    return Expression.atom(
        function + "(" + input(part, signal).text() + ", " + input(part, "bit").text() + ")");
  }

  private boolean coil(Part part) {
    Element operand = part.inputs.getOrDefault("operand", Element.ABSENT);
    boolean negated = part.negatedPins.contains("operand");
    if (!operand.is("IdentCon") || (negated && !part.name().equals("Coil"))) {
      return false;
    }
    Expression flow = input(part, "in");
    boolean continues = !consumers(part).isEmpty();
    if (continues && !flow.isSettled()) {
      flow = named(flow); // The coil may change an operand of its own condition.
    }
    String target = value(operand).text();
    say(
        part.name().equals("Coil")
            ? target + " := " + flow.negatedIf(negated).text() + ";"
            : when(flow, target + (part.name().equals("SCoil") ? " := TRUE;" : " := FALSE;")));
    return !continues || result(part, flow);
  }

  private boolean graphCoil(Part part, String target) {
    if (!fits(part, List.of("in")) || !part.outputs.isEmpty()) {
      return false;
    }
    // A step without a supervision has that coil on the bare rail, and it never trips.
    boolean empty =
        part.name().equals("SvCoil")
            && part.negatedPins.isEmpty()
            && part.inputs.getOrDefault("in", Element.ABSENT).is("Powerrail");
    say(empty ? "NO SUPERVISION;" : target + " := " + input(part, "in").text() + ";");
    return true;
  }

  private boolean move(Part part) {
    List<Element> targets = part.outputs.getOrDefault("out1", List.of());
    if (targets.size() != 1
        || !targets.get(0).is("IdentCon")
        || part.outputs.values().stream().mapToInt(List::size).sum() != 1
        || !Set.of("en", "in").containsAll(part.inputs.keySet())
        || !part.inputs.keySet().containsAll(part.negatedPins)) {
      return false;
    }
    say(
        when(
            power(part, "en"),
            value(targets.get(0)).text() + " := " + input(part, "in").text() + ";"));
    return true;
  }

  private static String when(Expression condition, String statement) {
    return condition.equals(Expression.POWER)
        ? statement
        : "IF " + condition.text() + " THEN " + statement + " END_IF;";
  }

  private static List<Element> consumers(Part part) {
    return part.outputs.getOrDefault("out", List.of());
  }

  /** Hands a gate's value to its one consumer. A shared value is named, as it is computed once. */
  private boolean result(Part part, Expression computed) {
    Expression value = computed.negatedIf(part.negatedPins.contains("out"));
    List<Element> consumers = consumers(part);
    if (!value.isSettled()
        && (consumers.size() != 1 || value.text().length() > LONGEST_EXPRESSION)) {
      value = named(value);
    }
    results.put(part, value);
    if (!value.isSettled() && consumers.get(0).is("NameCon")) {
      pending.add(part);
    }
    for (Element consumer : consumers) {
      if (consumer.is("IdentCon")) {
        say(value(consumer).text() + " := " + value.text() + ";");
      }
    }
    return true;
  }

  private Expression named(Expression value) {
    String name = "$" + ++names;
    say(name + " := " + value.text() + ";");
    return Expression.atom(name);
  }

  private void box(Part part) {
    Map<String, String> pins = new LinkedHashMap<>();
    List<String> arguments = new ArrayList<>();
    Set<String> negated = part.negatedPins;
    Set<String> inputs = new LinkedHashSet<>(part.inputs.keySet());
    negated.stream().filter(pin -> !part.outputs.containsKey(pin)).forEach(inputs::add);
    for (String pin : inputs) {
      Expression value = input(part, pin);
      if (!value.equals(Expression.OPEN) && !(pin.equals("en") && value.equals(Expression.POWER))) {
        pins.put(pin, value.text());
        arguments.add(Texts.name(pin) + " := " + value.text());
      }
    }
    part.outputs.forEach(
        (pin, ends) ->
            ends.stream()
                .filter(end -> end.is("IdentCon"))
                .forEach(
                    end -> {
                      String not = negated.contains(pin) ? "NOT " : "";
                      Texts.add(pins, pin, not + value(end).text());
                      arguments.add(not + Texts.name(pin) + " => " + value(end).text());
                    }));
    Element instance = part.callee().child("Instance");
    String callee =
        (part.isCall() ? Texts.quoted(part.name()) : Texts.name(part.name()))
            + (instance.exists() ? " " + SourceText.operand(instance) : "");
    if (part.name().isEmpty() && instance.exists()) {
      callee = SourceText.operand(instance); // SIMATIC SD calls an FB by its instance alone.
    }
    boolean feedsParts =
        part.outputs.values().stream().flatMap(List::stream).anyMatch(end -> end.is("NameCon"));
    String start = (feedsParts ? label(part) + ": " : "") + callee + "(";
    Map<String, String> settings = settings(part);
    String end = ")" + Texts.settings(settings) + ";";
    String code = start + String.join(", ", arguments) + end;
    String text =
        code.length() <= ROW_WIDTH || arguments.size() < 2
            ? code
            : start + "\n  " + String.join(",\n  ", arguments) + end;
    lines.add(new Line(text, code, "", callee + Texts.settings(settings), pins));
  }

  private static Map<String, String> settings(Part part) {
    Map<String, String> settings = part.element.attributes();
    settings.keySet().removeAll(Set.of("Name", "Gate"));
    settings.remove("DisabledENO", "false");
    for (Element child : part.element.children()) {
      switch (child.name()) {
        case "TemplateValue" -> Texts.add(settings, child.attribute("Name"), child.text());
        case "AutomaticTyped" -> Texts.add(settings, child.attribute("Name"), "auto");
        case "Equation" -> Texts.add(settings, "Equation", child.text());
        default -> {}
      }
    }
    if (part.isCall()) {
      part.callee()
          .children("TemplateValue")
          .forEach(value -> Texts.add(settings, value.attribute("Name"), value.text()));
    }
    return settings;
  }

  private String label(Part part) {
    return labels.computeIfAbsent(part, key -> "$" + ++names);
  }

  /** An enabling pin, which lets power through when it is open. */
  private Expression power(Part part, String pin) {
    Expression value = input(part, pin);
    return value.equals(Expression.OPEN) ? Expression.POWER : value;
  }

  private Expression input(Part part, String pin) {
    return value(part.inputs.getOrDefault(pin, Element.ABSENT))
        .negatedIf(part.negatedPins.contains(pin));
  }

  private Expression value(Element end) {
    return switch (end.name()) {
      case "Powerrail" -> Expression.POWER;
      case "IdentCon" -> Expression.atom(SourceText.operand(wiring.operand(end)));
      case "NameCon" -> {
        Part source = wiring.part(end);
        String pin = end.attribute("Name");
        Expression result = results.get(source);
        yield result != null
            ? result
            : Expression.atom(label(source) + "." + Texts.name(pin))
                .negatedIf(source.negatedPins.contains(pin));
      }
      default -> Expression.OPEN;
    };
  }

  private void say(String statement) {
    lines.add(Line.statement(statement.stripTrailing()));
  }
}
