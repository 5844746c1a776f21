package io.github.opcuamcp.tia.internal.plc.source;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.tia.internal.plc.program.Code;
import io.github.opcuamcp.tia.internal.plc.program.Expr;
import io.github.opcuamcp.tia.internal.plc.program.Expr.*;
import io.github.opcuamcp.tia.internal.plc.program.Gate;
import io.github.opcuamcp.tia.internal.plc.program.Logic;
import io.github.opcuamcp.tia.internal.plc.program.Names;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Parses one LAD or FBD network of SIMATIC SD into gates.
 *
 * <pre>
 * network = ["Label(" name ")"] {RUNG [wire] {wire | element} END_RUNG [wire]}
 * element = [pragma] [NOT] operand [pragma] "(" [argument {"," argument}] ")"
 * </pre>
 */
final class RungParser {
  /** SimaticML's name of an element, and the pins through which the rung enters and leaves it. */
  private record Shape(String name, String in, String out) {}

  private static final Map<String, Shape> SHAPES =
      shapes(
          "Contact Contact in out",
          "I_Contact Contact in out",
          "P_Contact PContact pre out",
          "N_Contact NContact pre out",
          "Not Not in out",
          "A A in1 out",
          "O O in1 out",
          "X X in1 out",
          "Coil Coil in out",
          "I_Coil Coil in out",
          "S_Coil SCoil in out",
          "R_Coil RCoil in out",
          "P_Coil PCoil in out",
          "N_Coil NCoil in out",
          "P_Trig PBox in out",
          "N_Trig NBox in out",
          "S_SR Sr s q",
          "S_RS Rs r q",
          "EQ_Contact Eq pre out",
          "NE_Contact Ne pre out",
          "GT_Contact Gt pre out",
          "GE_Contact Ge pre out",
          "LT_Contact Lt pre out",
          "LE_Contact Le pre out",
          "JumpCoil Jump in out",
          "I_JumpCoil JumpNot in out",
          "Return ReturnTrue in out",
          "ReturnCoil ReturnCoil in out",
          "TON TON IN Q",
          "TOF TOF IN Q",
          "TP TP IN Q",
          "TONR TONR IN Q",
          "CTU CTU CU Q",
          "CTD CTD CD Q",
          "CTUD CTUD CU QU");
  private static final Map<String, String> OPTIONAL_ENO =
      Maps.uniqueIndex(
          List.of(
              "Move", "Add", "Sub", "Mul", "Div", "Mod", "Inc", "Dec", "Convert", "Round", "Rol",
              "Ror", "Shl", "Shr"),
          Names::key);
  // With the S5 timers and counters, these pass on something other than ENO.
  private static final Pattern UNKNOWN_BIT_LOGIC =
      Pattern.compile("(?i).*(Contact|Coil)|S_(PULSE|PEXT|ODTS?|OFFDT|CUD?|CD)");

  private static final Pattern TIMERS_AND_COUNTERS = Pattern.compile("(?i)TONR?|TOF|TP|CTUD?|CTD");

  private final TokenCursor in;
  private final Code code;
  private final Code scratch = new Code();
  private final Expressions expressions;
  private final List<Gate> gates = new ArrayList<>();
  private final Map<String, Gate> wires = new LinkedHashMap<>();
  private String label = "";

  RungParser(TokenCursor in, Code code, Set<String> locals) {
    this.in = in;
    this.code = code;
    this.expressions = new Expressions(in, scratch, locals);
  }

  private static Map<String, Shape> shapes(String... rows) {
    return Stream.of(rows)
        .map(Splitter.on(' ')::splitToList)
        .collect(
            Collectors.toUnmodifiableMap(
                row -> Names.key(row.get(0)),
                row -> new Shape(row.get(1), row.get(2), row.get(3))));
  }

  String label() {
    return label;
  }

  /** Each gate comes after those that feed it. */
  List<Gate> network() {
    if (in.accept("LABEL")) {
      in.expect("(");
      label = in.name();
      in.expect(")");
      code.label(label);
    }
    while (in.accept("RUNG")) {
      Gate.Source flow = atWire() ? wire() : null;
      while (!in.accept("END_RUNG")) {
        flow = atWire() ? join(flow) : element(flow);
      }
      if (atWire()) {
        join(flow);
      }
    }
    wires.forEach(
        (name, wire) -> {
          if (wire.inputs.isEmpty()) {
            throw in.error(in.peek(), "nothing in this network feeds " + name, false);
          }
          wire.settings.put("Card", Integer.toString(wire.inputs.size()));
        });
    return inSignalOrder();
  }

  private boolean atWire() {
    return in.at(Token.Type.LITERAL) && in.peek().text().regionMatches(true, 0, "wire#", 0, 5);
  }

  private Gate.Source wire() {
    String name = Names.key(in.next().text());
    return name.equals("wire#powerrail")
        ? new Gate.Rail()
        : new Gate.Output(
            wires.computeIfAbsent(name, key -> new Gate("O", false, null, in.last().line())),
            "out");
  }

  /** All that flows into a wire is joined by OR. */
  private Gate.Source join(Gate.@Nullable Source flow) {
    Gate.Source wire = wire();
    if (flow != null && wire instanceof Gate.Output junction) {
      junction.gate().inputs.put("in" + (junction.gate().inputs.size() + 1), flow);
    }
    return wire;
  }

  private Gate.Source element(Gate.@Nullable Source flow) {
    Map<String, String> pragmas = in.pragmas();
    boolean negated = in.at("NOT") && !in.peek(1).is("(") && in.accept("NOT");
    pragmas.putAll(in.pragmas());
    Token first = in.peek();
    if (flow == null && atWire()) {
      return negatedIf(negated, wire());
    } else if (flow == null && (in.at("TRUE") || in.at("FALSE") || in.at(Token.Type.LITERAL))) {
      return negatedIf(negated, new Gate.Operand(Literal.of(in.next().text()), List.of()));
    }
    // An element may have the name of a keyword or of a local variable, as Not and Move do.
    Ref callee =
        in.at(Token.Type.WORD) && in.peek(1).is("(")
            ? new Ref(false, List.of(in.next().text()), first.text(), 0)
            : expressions.operand(Literal.TRUE);
    List<Ref> indexes = scratch.takeReads();
    if (flow == null && !in.at("(")) {
      // An FBD rung may start with its operand.
      return negatedIf(negated, new Gate.Operand(callee, indexes));
    }
    Map<String, String> settings = new LinkedHashMap<>(in.pragmas());
    settings.putAll(TokenCursor.settings(pragmas.getOrDefault("S7_Templates", "")));
    List<String> path = callee.path();
    String last = path.get(path.size() - 1);
    boolean alone = path.size() == 1 && !callee.local();
    boolean instruction =
        alone
            ? first.type() == Token.Type.WORD && !first.is("_")
            : path.size() > 1 && TIMERS_AND_COUNTERS.matcher(last).matches();
    last = instruction ? OPTIONAL_ENO.getOrDefault(Names.key(last), last) : last;
    Shape shape = instruction ? SHAPES.get(Names.key(last)) : null;
    boolean known = instruction && (shape != null || OPTIONAL_ENO.containsKey(Names.key(last)));
    if (shape == null && instruction && UNKNOWN_BIT_LOGIC.matcher(last).matches()) {
      shape = new Shape(last, "in", "out");
      code.line(first.line());
      code.gap("the element " + Json.excerpt(last) + " is not understood");
    } else if (shape == null) {
      shape = new Shape(alone ? last : "", "en", "eno");
    }
    Ref instance =
        alone
            ? null
            : !instruction
                ? callee
                : new Ref(
                    callee.local(),
                    path.subList(0, path.size() - 1),
                    callee.shown().substring(0, callee.shown().lastIndexOf('.')),
                    0);
    var gate =
        new Gate(
            shape.name(),
            !instruction,
            instance == null ? null : new Gate.Operand(instance, indexes),
            first.line());
    if (flow != null) {
      gate.inputs.put(shape.in(), flow);
    }
    if (negated) {
      gate.negated.add(shape.in());
    }
    if (instruction && last.regionMatches(true, 0, "I_Co", 0, 4)) {
      gate.negated.add("operand");
    }
    arguments(
        gate,
        !known ? pin -> pin : instance == null ? Names::key : pin -> pin.toUpperCase(Locale.ROOT));
    if (instruction && shape.in().equals("in1")) {
      gate.settings.put("Card", Integer.toString(gate.inputs.size()));
    }
    if (instruction
        && OPTIONAL_ENO.containsKey(Names.key(last))
        && !"TRUE".equalsIgnoreCase(pragmas.get("S7_GenerateENO"))) {
      gate.settings.put("DisabledENO", "true");
    }
    gate.settings.putAll(settings);
    if (instruction && (last.equals("Move") || last.equals("Add") || last.equals("Mul"))) {
      gate.settings.put(
          "Card",
          Long.toString(
              last.equals("Move")
                  ? gate.targets.size()
                  : gate.inputs.keySet().stream().filter(pin -> pin.startsWith("in")).count()));
    }
    gates.add(gate);
    return new Gate.Output(gate, shape.out());
  }

  private Gate.Source negatedIf(boolean negated, Gate.Source source) {
    if (!negated) {
      return source;
    }
    var not = new Gate("Not", false, null, in.last().line());
    not.inputs.put("in", source);
    gates.add(not);
    return new Gate.Output(not, "out");
  }

  /** {@code spelling} gives a pin's name as SimaticML has it. */
  private void arguments(Gate gate, UnaryOperator<String> spelling) {
    in.expect("(");
    while (!in.accept(")")) {
      String pin =
          gate.name.endsWith("Box") ? "bit" : gate.name.startsWith("Jump") ? "label" : "operand";
      boolean output = false;
      boolean negated = in.at("NOT") && in.peek(2).is("=>") && in.accept("NOT");
      if (in.peek().isName() && (in.peek(1).is(":=") || in.peek(1).is("=>"))) {
        pin = spelling.apply(in.next().text());
        output = in.next().is("=>");
      }
      if (negated != in.accept("NOT")) {
        gate.negated.add(pin);
      }
      if (gate.inputs.containsKey(pin)) {
        throw in.error(in.peek(), "the pin " + Json.excerpt(pin) + " is connected twice", false);
      } else if (atWire() && output) {
        join(new Gate.Output(gate, pin));
      } else if (atWire()) {
        gate.inputs.put(pin, wire());
      } else if (pin.equals("label")) {
        gate.inputs.put(pin, new Gate.Operand(new Literal(in.name()), List.of()));
      } else if (!in.at(",") && !in.at(")")) {
        Expr value = expressions.expression(Literal.TRUE);
        if (!scratch.retract(value) && !(value instanceof Literal)) {
          code.line(in.last().line());
          code.gap("the expression at the pin " + Json.excerpt(pin) + " is not understood");
          value = Expr.Unknown.of(Logic.text(value), "this operand is not understood");
        }
        var operand = new Gate.Operand(value, scratch.takeReads());
        if (output) {
          gate.targets.add(new Gate.Target(pin, operand));
        } else {
          gate.inputs.put(pin, operand);
        }
      }
      if (!in.at(")") && !in.accept(",")) {
        throw in.expected(", or )");
      }
    }
  }

  /** In the order of the text, but each after the later rungs that feed it. */
  private List<Gate> inSignalOrder() {
    Set<Gate> done = new LinkedHashSet<>();
    Set<Gate> open = new HashSet<>();
    Deque<Gate> stack = new ArrayDeque<>(gates);
    while (!stack.isEmpty()) {
      Gate gate = stack.element();
      if (!open.add(gate)) {
        done.add(stack.pop());
        continue;
      }
      List<Gate> feeders = new ArrayList<>(2);
      for (Gate.Source source : gate.inputs.values()) {
        if (source instanceof Gate.Output output && !done.contains(output.gate())) {
          if (open.contains(output.gate())) {
            throw in.error(in.peek(), "the wires of this network form a loop", false);
          }
          feeders.add(output.gate());
        }
      }
      Lists.reverse(feeders).forEach(stack::push);
    }
    // A wire with one source is a fork, which needs no gate.
    Map<Gate, Gate.Source> forks = new HashMap<>();
    Set<Gate> junctions = new HashSet<>(wires.values());
    for (Gate gate : done) {
      gate.inputs.replaceAll(
          (pin, source) ->
              source instanceof Gate.Output output
                  ? forks.getOrDefault(output.gate(), source)
                  : source);
      if (gate.inputs.size() == 1 && junctions.contains(gate)) {
        forks.put(gate, gate.inputs.values().iterator().next());
      }
    }
    done.removeAll(forks.keySet());
    return List.copyOf(done);
  }
}
