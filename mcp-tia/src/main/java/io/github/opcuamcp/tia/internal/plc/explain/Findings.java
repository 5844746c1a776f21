package io.github.opcuamcp.tia.internal.plc.explain;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.tia.internal.plc.explain.Term.*;
import io.github.opcuamcp.tia.internal.plc.explain.Term.Operand;
import io.github.opcuamcp.tia.internal.plc.explain.Term.Test;
import io.github.opcuamcp.tia.internal.plc.program.Member;
import io.github.opcuamcp.tia.internal.plc.program.Names;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Picks out the conditions that decide a value, and those that are unknown and could. */
public final class Findings {
  /** An input or comparison that decides the result now. */
  public record Cause(
      String condition,
      String value,
      Optional<String> address,
      Optional<String> comment,
      @Doc("The variables between it and the symbol.") List<String> via) {}

  /** Something that could change the result. */
  public record Open(String condition, String reason) {}

  private final Evaluator evaluator;
  // For each term that was explained, whether it led to a cause.
  private final IdentityHashMap<Term, Boolean> explained = new IdentityHashMap<>();
  private final Set<Term> doubted = Sets.newIdentityHashSet();
  private final Map<String, Cause> causes = new LinkedHashMap<>();
  private final Set<Open> open = new LinkedHashSet<>();
  private final Set<String> contradictions = new LinkedHashSet<>();
  private final Deque<String> via = new ArrayDeque<>();

  // Counts causes, also those that are met again.
  private int found;
  // Above 0 within code that may not be running, whose variables may then hold anything.
  private int supposed;

  Findings(Evaluator evaluator, Operand symbol) {
    this.evaluator = evaluator;
    Object value = evaluator.computed(symbol);
    Object live = evaluator.live(symbol);
    if (value == null) {
      doubtWrites(symbol);
    } else {
      contradicts(symbol, live, value);
      explainWrites(symbol, value);
      if (causes.isEmpty() && symbol.assignments().isEmpty()) {
        add(symbol, value);
      }
    }
  }

  List<Cause> causes() {
    return List.copyOf(causes.values());
  }

  List<Open> open() {
    return List.copyOf(open);
  }

  List<String> contradictions() {
    return List.copyOf(contradictions);
  }

  private boolean contradicts(Operand operand, @Nullable Object live, @Nullable Object computed) {
    boolean differs = live != null && computed != null && !Evaluator.same(live, computed);
    if (differs && supposed == 0) {
      contradictions.add(
          operand.name()
              + " is "
              + Values.text(requireNonNull(live))
              + " on the controller, but the files make it "
              + Values.text(requireNonNull(computed))
              + ". It has just changed, something else writes it, or the CPU is stopped or runs another program.");
    }
    return differs;
  }

  /** The term's value is known. */
  private void explain(Term term) {
    Object value = evaluator.value(term);
    if (value != null && explained.containsKey(term)) {
      found += explained.get(term) ? 1 : 0;
    } else if (value != null) {
      int before = found;
      explainOnce(term, value);
      explained.put(term, found > before);
    }
  }

  private void suppose(Term term) {
    supposed++;
    explain(term);
    supposed--;
  }

  private void explainOnce(Term term, Object value) {
    if (term instanceof Constant constant && !constant.reason().isEmpty()) {
      add(constant.reason(), "TRUE", null);
    } else if (term instanceof Negation negation) {
      explain(negation.operand());
    } else if (term instanceof Junction junction
        && junction.operator().equals(Junction.WITHIN)
        && !Boolean.TRUE.equals(evaluator.bool(junction.left()))) {
      if (evaluator.bool(junction.left()) == null) {
        suppose(junction.right());
      } else {
        explain(junction.left());
      }
    } else if (term instanceof Junction junction) {
      for (Term side : List.of(junction.left(), junction.right())) {
        if (junction.operator().equals("XOR") || value.equals(evaluator.value(side))) {
          explain(side);
        }
      }
    } else if (term instanceof Test test) {
      explain(test, value);
    } else if (term instanceof Operand operand && !operand.held()) {
      explain(operand, value);
    }
  }

  private void explain(Test test, Object value) {
    List<Operand> sides =
        Stream.of(test.left(), test.right())
            .filter(Operand.class::isInstance)
            .map(Operand.class::cast)
            .toList();
    if (evaluator.value(test.left()) instanceof Boolean) {
      explain(test.left());
      explain(test.right());
    } else {
      add(
          test.text(),
          Values.text(value)
              + sides.stream()
                  .map(
                      side ->
                          ", as "
                              + side.name()
                              + " is "
                              + Values.text(requireNonNull(evaluator.value(side))))
                  .collect(joining()),
          sides.isEmpty() ? null : sides.get(0).member());
    }
  }

  private void explain(Operand operand, Object value) {
    Object computed = evaluator.computed(operand);
    int before = found;
    if (computed == null) {
      if (!operand.assignments().isEmpty()) {
        doubtWrites(operand);
      }
    } else if (!contradicts(operand, value, computed)) {
      via.push(operand.name());
      explainWrites(operand, value);
      via.pop();
    }
    if (found == before) {
      add(operand, value);
    }
  }

  /** The last write that fires, and the later ones that would change the value if they did. */
  private void explainWrites(Operand operand, Object value) {

    List<Assignment> all = operand.assignments();
    Predicate<Assignment> harmless =
        one ->
            one.value() instanceof Constant
                && Evaluator.same(evaluator.written(operand, one), value);
    for (int i = all.size() - 1; i >= 0; i--) {
      Assignment assignment = all.get(i);
      Boolean fires = evaluator.bool(assignment.guard());
      boolean constant = assignment.value() instanceof Constant;
      if (fires == null) {
        suppose(assignment.value()); // It has this value whether or not it fires.
        continue;
      } else if (!fires && harmless.test(assignment)) {
        continue;
      }
      // What merely lets a computed value through is no cause, unless it overrides another write.
      if (!fires || constant || !all.subList(0, i).stream().allMatch(harmless)) {
        explain(assignment.guard());
      }
      if (fires) {
        explain(assignment.value());
        if (constant
            && assignment.guard() instanceof Constant
            && via.isEmpty()
            && causes.isEmpty()) {
          add(
              Names.quoted(assignment.event().block().name())
                  + ", "
                  + assignment.event().place().describe()
                  + " always writes",
              Values.text(value),
              null);
        }
        break;
      }
    }
  }

  private void add(Operand operand, Object value) {
    add(operand.name(), Values.text(value), operand.member());
  }

  private void add(String condition, String value, @Nullable Member member) {
    found++;
    Optional<Member> declared = Optional.ofNullable(member);
    causes.putIfAbsent(
        condition + value,
        new Cause(
            condition,
            value,
            declared.filter(tag -> tag.section().equals("Tag")).map(Member::value),
            declared.map(Member::comment).filter(text -> !text.isEmpty()),
            via.stream().distinct().toList()));
  }

  private void doubt(Term term) {
    if (evaluator.value(term) != null || !doubted.add(term)) {
      return;
    } else if (term instanceof Opaque opaque) {
      open.add(new Open(opaque.text(), opaque.reason()));
    } else if (term instanceof Negation negation) {
      doubtSides("NOT", List.of(negation.operand()));
    } else if (term instanceof Junction junction) {
      doubtSides(junction.operator(), List.of(junction.left(), junction.right()));
    } else if (term instanceof Test test) {
      doubtSides(test.text(), List.of(test.left(), test.right()));
    } else if (term instanceof Operand operand) {
      doubtWrites(operand);
    }
  }

  private void doubtSides(String text, List<Term> sides) {
    if (sides.stream().allMatch(side -> evaluator.value(side) != null)) {
      open.add(new Open(text, "this is not evaluated on such values"));
    }
    sides.forEach(this::doubt);
  }

  private void doubtWrites(Operand operand) {
    boolean overwritten = false;
    for (Assignment assignment :
        operand.moment() == Moment.BEFORE_ALL && evaluator.live(operand) == null
            ? List.<Assignment>of()
            : Lists.reverse(operand.assignments())) {
      Boolean fires = evaluator.bool(assignment.guard());
      if (!overwritten && !Boolean.FALSE.equals(fires)) {
        doubt(assignment.guard());
        doubt(assignment.value());
        overwritten = fires != null;
      }
    }
    if (!overwritten && evaluator.live(operand) == null) {
      open.add(new Open(operand.name(), evaluator.refusal(operand)));
    }
  }
}
