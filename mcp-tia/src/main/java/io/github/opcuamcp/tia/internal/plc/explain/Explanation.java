package io.github.opcuamcp.tia.internal.plc.explain;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.SnakeCase;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.tia.internal.plc.analysis.CallGraph;
import io.github.opcuamcp.tia.internal.plc.analysis.Cycle;
import io.github.opcuamcp.tia.internal.plc.analysis.Frame;
import io.github.opcuamcp.tia.internal.plc.analysis.Program;
import io.github.opcuamcp.tia.internal.plc.explain.Term.*;
import io.github.opcuamcp.tia.internal.plc.explain.Term.Operand;
import io.github.opcuamcp.tia.internal.plc.explain.Term.Test;
import io.github.opcuamcp.tia.internal.plc.program.Block;
import io.github.opcuamcp.tia.internal.plc.program.Expr;
import io.github.opcuamcp.tia.internal.plc.program.Expr.Ref;
import io.github.opcuamcp.tia.internal.plc.program.Logic;
import io.github.opcuamcp.tia.internal.plc.program.Member;
import io.github.opcuamcp.tia.internal.plc.program.Names;
import io.github.opcuamcp.tia.internal.plc.program.Statement.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Why one symbol has its value: the writes that lead to it, and what they give on live values. */
public final class Explanation {
  /** What the logic in the files makes of the live values. */
  @SnakeCase
  public enum Verdict {
    ON,
    OFF,
    VALUE,
    UNKNOWN,
    NOT_EVALUATED
  }

  /** One write on the way to the symbol. Its condition and value are in the names of its block. */
  public record Step(
      String symbol,
      Kind kind,
      String when,
      String value,
      String block,
      String file,
      String place,
      @Doc("It does not run in the cycle, or a later write always replaces it.")
          Optional<Boolean> withoutEffect) {}

  /** A variable that the files do not write, or that was not followed. */
  public record Input(
      String symbol, Optional<String> value, Optional<String> address, Optional<String> comment) {}

  /** The result on live values. */
  public record Evaluation(
      Verdict verdict,
      Optional<String> computed,
      Optional<String> live,
      List<Findings.Cause> causes,
      List<Findings.Open> unknown,
      List<String> contradictions) {}

  private final Cycle cycle;
  private final Tracer tracer;
  private final List<String> variable;
  private final Operand symbol;

  /** Throws {@link ToolException} if the symbol names nothing, or several things. */
  public Explanation(Program program, String typed, int depth, Runnable checkpoint) {
    this.cycle = new Cycle(program, new CallGraph(program), checkpoint);
    this.tracer = new Tracer(program, cycle, depth);
    this.variable = variable(program, program.symbol(typed));
    this.symbol = tracer.trace(variable);
  }

  private List<String> variable(Program program, Ref given) {
    Block block = given.local() ? null : program.block(given.root());
    boolean inBlock = block != null && block.hasCode();
    if (!given.local() && !inBlock) {
      List<String> global = program.global(given);
      Program.Declared declared = program.declared(global);
      boolean exists =
          declared.complete()
              || (!declared.refuted()
                  && (declared.member() != null
                      || block != null
                      || !cycle.writes(global).isEmpty()));
      if (exists) {
        return global;
      }
    }
    List<String> path = inBlock ? given.path().subList(1, given.path().size()) : given.path();
    if (path.isEmpty()) {
      throw ToolException.invalidArgument("symbol", "must name a tag or member, not a block");
    }
    List<List<String>> found =
        cycle.frames().stream()
            .filter(
                frame ->
                    (!inBlock || frame.block().name().equalsIgnoreCase(given.root()))
                        && program.declared(frame.block(), path).complete())
            .map(frame -> cycle.variable(frame, new Ref(true, path, "", 0)))
            .distinct()
            .toList();
    if (found.size() == 1) {
      return found.get(0);
    } else if (found.isEmpty()) {
      List<String> nearest = program.nearest(given);
      throw ToolException.invalidArgument(
              "symbol",
              "must name a tag or member; "
                  + Json.excerpt(given.shown())
                  + " is not in the files"
                  + (program.skipped().isEmpty() ? "" : " that could be read"))
          .withHint(
              (nearest.isEmpty() ? "" : "Nearest: " + String.join(", ", nearest) + ". ")
                  + "The search of tia_xml_xref finds part of a name or comment.");
    }
    throw ToolException.invalidArgument("symbol", "is in " + found.size() + " instances or calls")
        .withHint(
            "Name one, or what it is passed to: "
                + found.stream()
                    .limit(10)
                    .map(
                        one ->
                            cycle
                                .home(one)
                                .map(home -> "a call of " + home.block().name())
                                .orElseGet(() -> Names.shown(false, one)))
                    .distinct()
                    .collect(joining(", "))
                + ".");
  }

  public String name() {
    return symbol.name();
  }

  /** The paths of all operands that a controller may show. */
  public Set<List<String>> nodes() {
    return tracer.operands().stream()
        .map(Operand::node)
        .filter(node -> !node.isEmpty())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** All that may hide a write, as sentences. */
  public List<String> limits() {
    return cycle.limits();
  }

  /** The variables whose writes lie past the depth. */
  public Set<String> notFollowed() {
    return tracer.cut();
  }

  /** The symbol's own writes first, then those of its operands, and so on. */
  public List<Step> steps() {
    Set<Step> steps = new LinkedHashSet<>();
    Set<Integer> effective =
        symbol.assignments().stream()
            .map(assignment -> assignment.event().time())
            .collect(Collectors.toSet());
    for (Cycle.Event event : cycle.writes(variable)) {
      if (effective.contains(event.time()) || event.kind() != Kind.INSTANCE) {
        steps.add(step(symbol, event, effective.isEmpty() || effective.contains(event.time())));
      }
    }
    for (Operand operand : nearestFirst()) {
      operand
          .assignments()
          .forEach(assignment -> steps.add(step(operand, assignment.event(), true)));
    }
    return List.copyOf(steps);
  }

  private List<Operand> nearestFirst() {
    List<Operand> operands = new ArrayList<>();
    Set<Term> seen = Sets.newIdentityHashSet();
    Deque<Term> queue = new ArrayDeque<>(List.of(symbol));
    Deque<Term> terms = new ArrayDeque<>();
    while (!queue.isEmpty() || !terms.isEmpty()) {
      Term term = terms.isEmpty() ? queue.remove() : terms.pop();
      if (!seen.add(term)) {
        continue;
      }
      if (term instanceof Operand operand) {
        operands.add(operand);
        operand
            .assignments()
            .forEach(
                assignment -> Collections.addAll(queue, assignment.guard(), assignment.value()));
      } else if (term instanceof Negation negation) {
        terms.push(negation.operand());
      } else if (term instanceof Junction junction) {
        terms.push(junction.right());
        terms.push(junction.left());
      } else if (term instanceof Test test) {
        terms.push(test.right());
        terms.push(test.left());
      } else if (term instanceof Opaque opaque) {
        Lists.reverse(opaque.inputs()).forEach(terms::push);
      }
    }
    return operands;
  }

  private static Step step(Operand operand, Cycle.Event event, boolean effective) {
    Expr when = event.guard();
    for (Frame frame = event.frame(); frame != null; frame = frame.caller()) {
      when =
          Logic.and(
              Cycle.neverRuns(frame)
                  ? new Expr.Literal("FALSE (" + Logic.text(frame.guard()) + ")")
                  : frame.guard(),
              when);
    }
    return new Step(
        operand.name(),
        event.kind(),
        Logic.isTrue(when) ? "always" : Logic.text(when),
        Logic.text(event.value()),
        event.block().name(),
        event.block().file(),
        event.place().describe(),
        effective ? Optional.empty() : Optional.of(true));
  }

  /** The nearest first. */
  public List<Input> inputs(Optional<ControllerValues> snapshot) {
    return nearestFirst().stream()
        .filter(operand -> operand.assignments().isEmpty() && !operand.held())
        .map(
            operand -> {
              Optional<Member> member = Optional.ofNullable(operand.member());
              return new Input(
                  operand.name(),
                  snapshot.map(read -> read.values().get(operand.node())).map(Values::text),
                  member.filter(tag -> tag.section().equals("Tag")).map(Member::value),
                  member.map(Member::comment).filter(text -> !text.isEmpty()));
            })
        .distinct()
        .toList();
  }

  public Evaluation evaluate(ControllerValues snapshot) {
    var evaluator = new Evaluator(snapshot);
    // Operands come before those that use them, so that no evaluation has to go deep.
    tracer.operands().forEach(evaluator::value);
    Object value = evaluator.computed(symbol);
    var findings = new Findings(evaluator, symbol);
    Verdict verdict =
        value == null
            ? Verdict.UNKNOWN
            : value instanceof Boolean on ? on ? Verdict.ON : Verdict.OFF : Verdict.VALUE;
    return new Evaluation(
        verdict,
        Optional.ofNullable(value).map(Values::text),
        Optional.ofNullable(evaluator.live(symbol)).map(Values::text),
        findings.causes(),
        findings.open(),
        findings.contradictions());
  }
}
