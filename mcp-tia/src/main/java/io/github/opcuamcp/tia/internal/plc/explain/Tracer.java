package io.github.opcuamcp.tia.internal.plc.explain;

import com.google.common.collect.Lists;
import io.github.opcuamcp.tia.internal.plc.analysis.Cycle;
import io.github.opcuamcp.tia.internal.plc.analysis.Cycle.Event;
import io.github.opcuamcp.tia.internal.plc.analysis.Frame;
import io.github.opcuamcp.tia.internal.plc.analysis.Program;
import io.github.opcuamcp.tia.internal.plc.explain.Term.*;
import io.github.opcuamcp.tia.internal.plc.explain.Term.Operand;
import io.github.opcuamcp.tia.internal.plc.explain.Term.Test;
import io.github.opcuamcp.tia.internal.plc.program.Expr;
import io.github.opcuamcp.tia.internal.plc.program.Expr.*;
import io.github.opcuamcp.tia.internal.plc.program.Logic;
import io.github.opcuamcp.tia.internal.plc.program.Member;
import io.github.opcuamcp.tia.internal.plc.program.Names;
import io.github.opcuamcp.tia.internal.plc.program.Statement.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds the term of one variable, by following the writes that reach each read. */
final class Tracer {
  static final int MAX_OPERANDS = 3000;
  private static final int MAX_NESTING = 400;
  private static final int MAX_TERMS = 200_000;
  private static final Pattern COMPARISON = Pattern.compile("(=|<>|[<>]=?)[IDR]?");
  private static final Term TRUE = new Constant(true, "");

  private record Context(int frame, int depth) {}

  private record Visit(String variable, int writes) {}

  private final Program program;
  private final Cycle cycle;
  private final int maxDepth;
  private final Map<Context, IdentityHashMap<Expr, Term>> terms = new HashMap<>();
  private final Map<List<Object>, Operand> known = new HashMap<>();
  private final Set<Visit> open = new HashSet<>();
  private final List<Operand> operands = new ArrayList<>();
  private final Set<String> cut = new LinkedHashSet<>();
  private int nesting;
  private int built;

  Tracer(Program program, Cycle cycle, int maxDepth) {
    this.program = program;
    this.cycle = cycle;
    this.maxDepth = maxDepth;
  }

  /** The variable at the end of the cycle. */
  Operand trace(List<String> variable) {
    return operand(variable, Integer.MAX_VALUE, null, 0);
  }

  List<Operand> operands() {
    return operands;
  }

  /** The variables whose writes were not followed. */
  Set<String> cut() {
    return cut;
  }

  private Term term(Expr expression, Frame frame, int depth) {
    IdentityHashMap<Expr, Term> done =
        terms.computeIfAbsent(new Context(frame.id(), depth), key -> new IdentityHashMap<>());
    Term term = done.get(expression);
    if (term == null) {
      if (nesting > MAX_NESTING || ++built > MAX_TERMS) {
        return new Opaque("…", "the logic is too large to follow", List.of());
      }
      nesting++;
      term = build(expression, frame, depth);
      nesting--;
      done.put(expression, term);
    }
    return term;
  }

  private Term build(Expr expression, Frame frame, int depth) {
    if (expression instanceof Literal literal) {
      return constant(literal.text());
    } else if (expression instanceof Not not) {
      return new Negation(term(not.operand(), frame, depth));
    } else if (expression instanceof Unknown unknown) {
      return new Opaque(
          unknown.text(),
          unknown.reason(),
          unknown.inputs().stream().map(input -> term(input, frame, depth)).toList());
    } else if (expression instanceof Binary binary) {
      Term left = term(binary.left(), frame, depth);
      Term right = term(binary.right(), frame, depth);
      return switch (binary.operator()) {
        case "AND", "OR", "XOR" -> new Junction(binary.operator(), left, right);
        default -> comparison(binary, left, right);
      };
    }
    var operand = (Ref) expression;
    Member member =
        operand.local()
            ? program.member(frame.block(), operand.root())
            : program.tag(operand.root());
    if (member != null && member.section().equals("Constant") && operand.path().size() == 1) {
      return constant(member.value());
    }
    return operand(cycle.variable(frame, operand), frame.timeOf(operand), frame, depth);
  }

  private static Term comparison(Binary binary, Term left, Term right) {
    String operator = binary.operator();
    List<String> types = List.of(typeOf(left), typeOf(right));
    String obstacle = "";
    if (!COMPARISON.matcher(operator).matches()) {
      obstacle = "arithmetic is not evaluated";
    } else if (types.contains("LTime") && !types.get(0).equals(types.get(1))) {
      obstacle = "an LTime is in other units";
    } else if ((operator.endsWith("D") && types.contains("Int"))
        || ((operator.endsWith("D") || operator.endsWith("I")) && types.contains("SInt"))) {
      obstacle = "STL loads a shorter number without its sign";
    }
    return obstacle.isEmpty()
        ? new Test(operator, left, right, Logic.text(binary))
        : new Opaque(Logic.text(binary), obstacle, List.of(left, right));
  }

  private static String typeOf(Term term) {
    Member member = term instanceof Operand operand ? operand.member() : null;
    return member == null ? "" : member.elementType();
  }

  private static Term constant(String text) {
    Object value = Values.parse(text);
    return value == null
        ? new Opaque(text, "this kind of constant is not evaluated", List.of())
        : new Constant(value, "");
  }

  private Operand operand(List<String> variable, int time, @Nullable Frame reader, int depth) {
    Frame home = cycle.home(variable).orElse(null);
    List<String> path = home == null ? variable : variable.subList(1, variable.size());
    Program.Declared declared =
        home == null ? program.declared(path) : program.declared(home.block(), path);
    String name =
        home == null
            ? Names.shown(false, declared.path())
            : path.get(0).startsWith("$")
                ? "a function's result in " + Names.quoted(home.block().name())
                : Names.shown(true, declared.path()) + " in " + Names.quoted(home.block().name());
    List<Event> written = cycle.writes(variable);
    List<Event> running = written.stream().filter(event -> !Cycle.isIdle(event.frame())).toList();
    // Writes at startup, or in a block that no one calls, only matter if there are no others.
    List<Event> all =
        running.isEmpty() || (reader != null && Cycle.isIdle(reader)) ? written : running;
    List<Event> earlier = all.stream().filter(event -> event.time() < time).toList();
    Moment moment =
        earlier.size() == all.size()
            ? Moment.AFTER_ALL
            : earlier.isEmpty() ? Moment.BEFORE_ALL : Moment.BETWEEN;
    List<Event> reaching = moment == Moment.BEFORE_ALL && home == null ? all : earlier;
    var visit = new Visit(Names.key(String.join("\n", variable)), reaching.size());
    List<Object> key = List.of(visit, moment, reader == null ? -1 : reader.id(), depth);
    Operand operand = known.get(key);
    if (operand != null) {
      return operand;
    }
    boolean held = !open.add(visit);
    List<Assignment> assignments = List.of();
    if (!held) {
      nesting += 4;
      assignments =
          assignments(
              variable,
              name,
              declared.overlaid() ? List.of() : reaching,
              moment == Moment.BEFORE_ALL ? null : reader,
              depth);
      nesting -= 4;
      open.remove(visit);
    }
    Member member = declared.complete() ? declared.member() : null;
    String hidden = hidden(variable, home, written);
    if (hidden.isEmpty() && moment == Moment.BETWEEN && (held || assignments.isEmpty())) {
      hidden = "it is written again later in the cycle";
    } else if (hidden.isEmpty()
        && moment != Moment.AFTER_ALL
        && !running.isEmpty()
        && cycle.isInput(variable)) {
      hidden = "the program overwrites this input later in the cycle";
    }
    operand =
        new Operand(
            name,
            hidden.isEmpty() ? declared.path() : List.of(),
            hidden,
            member,
            moment,
            assignments,
            held);
    known.put(key, operand);
    operands.add(operand);
    return operand;
  }

  private static String hidden(List<String> variable, @Nullable Frame home, List<Event> writes) {
    if (home != null) {
      return "temporaries and the parameters of an FC have no node";
    } else if (variable.contains(Ref.ANY_INDEX) || variable.contains("^")) {
      return "its index or reference is only known while the program runs";
    } else if (Names.isAbsolute(variable.get(0))) {
      return "an address without a tag has no node";
    }
    boolean edge =
        writes.stream()
            .anyMatch(
                event ->
                    event.kind() == Kind.INSTANCE
                        && event.value() instanceof Unknown value
                        && value.reason().equals(Logic.EDGE));
    return edge ? Logic.EDGE : "";
  }

  private List<Assignment> assignments(
      List<String> variable, String name, List<Event> events, @Nullable Frame reader, int depth) {
    // Passing a parameter is no step of logic.
    boolean passed =
        events.stream()
            .allMatch(event -> event.kind() == Kind.CALL_INPUT || event.kind() == Kind.CALL_OUTPUT);
    if (!events.isEmpty()
        && ((depth >= maxDepth && !passed)
            || operands.size() > MAX_OPERANDS
            || nesting > MAX_NESTING)) {
      cut.add(name);
      return List.of();
    }
    List<Assignment> assignments = new ArrayList<>();
    int next = passed ? depth : depth + 1;
    Event previous = null;
    for (Event event : Lists.reverse(events)) {
      // A timer's rule for Q stands in for the general write of its instance.
      if (previous != null
          && previous.kind() == Kind.INSTANCE
          && event.kind() == Kind.INSTANCE
          && event.time() == previous.time() - 1
          && previous.target().size() > event.target().size()) {
        continue;
      }
      previous = event;
      Term runs = runs(event.frame(), reader, next);
      Term own = term(event.guard(), event.frame(), next);
      // Terms are those of a loop's first pass, which tell nothing of the others.
      Frame looped = outermostLoop(event.frame(), reader);
      Term guard =
          looped == null
              ? within(runs, own)
              : and(runs(looped, reader, next), inLoop(List.of(runs, own)));
      List<String> target = event.target();
      boolean covers =
          target.size() <= variable.size()
              && cycle.sameRoot(target.get(0), variable.get(0))
              && IntStream.range(1, target.size())
                  .allMatch(
                      i ->
                          target.get(i).equalsIgnoreCase(variable.get(i))
                              && !target.get(i).equals(Ref.ANY_INDEX));
      if (!covers) {
        guard =
            and(
                guard,
                new Opaque(
                    Names.shown(false, target),
                    "this write may or may not reach " + name,
                    List.of()));
      }
      Term value =
          value(event, covers ? variable.subList(target.size(), variable.size()) : null, next);
      boolean varies =
          (looped != null || Logic.repeats(event.guard()))
              && !(value instanceof Constant || value instanceof Opaque);
      assignments.add(new Assignment(guard, varies ? inLoop(List.of(value)) : value, event));
      if (isAlways(guard)) {
        break;
      }
    }
    Collections.reverse(assignments);
    return assignments;
  }

  private static Term inLoop(List<Term> inputs) {
    return new Opaque("LOOP", Logic.IN_LOOP, inputs);
  }

  /** Of the frame and its callers, the first to be called in a loop that the reader is outside. */
  private static @Nullable Frame outermostLoop(Frame frame, @Nullable Frame reader) {
    Frame found = null;
    for (Frame outer = frame;
        outer != null && (reader == null || !reader.runsWithin(outer));
        outer = outer.caller()) {
      found = Logic.repeats(outer.guard()) ? outer : found;
    }
    return found;
  }

  /** {@code part} leads from what is written to what is read; null if that is not within it. */
  private Term value(Event event, @Nullable List<String> part, int depth) {
    Expr value = event.value();
    if (part != null && (part.isEmpty() || value instanceof Unknown)) {
      return term(value, event.source(), depth);
    } else if (part != null && value instanceof Ref whole) {
      return term(
          new Ref(whole.local(), Names.concat(whole.path(), part), whole.shown(), whole.at()),
          event.source(),
          depth);
    }
    return new Opaque(
        Logic.text(value),
        "it is written in another width",
        List.of(term(value, event.source(), depth)));
  }

  /** Code that reads a variable is running, and so are its callers. */
  private Term runs(Frame frame, @Nullable Frame reader, int depth) {
    Frame caller = frame.caller();
    if (reader != null && reader.runsWithin(frame)) {
      return TRUE;
    } else if (Cycle.neverRuns(frame)) {
      return new Constant(false, Logic.text(frame.guard()));
    }
    return caller == null
        ? term(frame.guard(), frame, depth)
        : within(runs(caller, reader, depth), term(frame.guard(), caller, depth));
  }

  private static boolean isAlways(Term guard) {
    return guard instanceof Constant constant && constant.value().equals(true);
  }

  private static Term within(Term runs, Term guard) {
    return both(Junction.WITHIN, runs, guard);
  }

  private static Term and(Term left, Term right) {
    return both("AND", left, right);
  }

  private static Term both(String operator, Term left, Term right) {
    return isAlways(left) ? right : isAlways(right) ? left : new Junction(operator, left, right);
  }
}
