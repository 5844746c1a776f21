package io.github.opcuamcp.tia.simaticml;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.tia.internal.plc.explain.Explanation.Evaluation;
import io.github.opcuamcp.tia.internal.plc.explain.Explanation.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Verdicts on random SCL with calls and control flow, against an interpreter of the test's own. */
class RandomBlocksTest {
  private static final List<String> INPUTS = List.of("i0", "i1", "i2");
  private static final List<String> FLAGS = List.of("m0", "m1", "Out");
  private static final List<String> MEMBERS = List.of("#a", "#q", "#io", "#s");
  private static final int STEP = 2;

  /**
   * Runs on the state, for an instance. A condition gives its value; a statement, whether to go on.
   */
  private record Piece(String scl, BiPredicate<Map<String, Boolean>, String> run) {}

  private final Random random = new Random(18);

  private static String key(String name, String instance) {
    return name.startsWith("#") ? instance + "." + name.substring(1) : name;
  }

  private static String spelled(String name) {
    return name.startsWith("#") ? name : '"' + name + '"';
  }

  private String any(List<String> names) {
    return names.get(random.nextInt(names.size()));
  }

  private Piece condition(List<String> variables) {
    if (random.nextInt(3) > 0) {
      String name = any(random.nextBoolean() ? INPUTS : variables);
      boolean plain = random.nextBoolean();
      return new Piece(
          (plain ? "" : "NOT ") + spelled(name),
          (state, self) -> state.get(key(name, self)) == plain);
    }
    Piece left = condition(variables);
    Piece right = condition(variables);
    boolean and = random.nextBoolean();
    return new Piece(
        "(" + left.scl + (and ? " AND " : " OR ") + right.scl + ")",
        and ? left.run.and(right.run) : left.run.or(right.run));
  }

  private Piece body(List<String> variables, Map<String, Piece> instances, int depth) {
    List<Piece> all = new ArrayList<>();
    for (int i = random.nextInt(2) + (depth == 0 ? 3 : 1); i > 0; i--) {
      all.add(statement(variables, instances, depth));
    }
    return new Piece(
        all.stream().map(Piece::scl).collect(joining("\n")),
        (state, self) -> all.stream().allMatch(piece -> piece.run.test(state, self)));
  }

  private Piece statement(List<String> variables, Map<String, Piece> instances, int depth) {
    int form = depth > 1 ? 11 : random.nextInt(14);
    Piece condition = condition(variables);
    if (form < 4) {
      Piece first = body(variables, instances, depth + 1);
      Piece second = body(variables, instances, depth + 1);
      int low = random.nextInt(4);
      return switch (form) {
        case 0 ->
            new Piece(
                "CASE \"Step\" OF %d..%d: %s ELSE %s END_CASE;"
                    .formatted(low, low + 1, first.scl, second.scl),
                (STEP == low || STEP == low + 1) ? first.run : second.run);
        case 1 ->
            new Piece("FOR #i := 1 TO 2 DO " + first.scl + " END_FOR;", first.run.and(first.run));
        default ->
            new Piece(
                "IF %s THEN %s ELSE %s END_IF;".formatted(condition.scl, first.scl, second.scl),
                (state, self) ->
                    (condition.run.test(state, self) ? first : second).run.test(state, self));
      };
    } else if (form == 4) {
      return new Piece("IF " + condition.scl + " THEN RETURN; END_IF;", condition.run.negate());
    } else if (form < 9 && !instances.isEmpty()) {
      return call(variables, instances, condition);
    }
    String target = any(variables);
    return new Piece(
        spelled(target) + " := " + condition.scl + ";",
        (state, self) -> {
          state.put(key(target, self), condition.run.test(state, self));
          return true;
        });
  }

  private Piece call(List<String> variables, Map<String, Piece> instances, Piece enable) {
    String name = any(instances.keySet().stream().sorted().toList());
    Piece input = condition(variables);
    String shared = any(variables);
    String output = any(variables.stream().filter(other -> !other.equals(shared)).toList());
    return new Piece(
        "%s(EN := %s, a := %s, q => %s, io := %s);"
            .formatted(spelled(name), enable.scl, input.scl, spelled(output), spelled(shared)),
        (state, self) -> {
          String callee = key(name, self);
          if (enable.run.test(state, self)) {
            state.put(callee + ".a", input.run.test(state, self));
            state.put(callee + ".io", state.get(key(shared, self)));
            boolean unused = instances.get(name).run.test(state, callee);
            state.put(key(output, self), state.get(callee + ".q"));
            state.put(key(shared, self), state.get(callee + ".io"));
          }
          return true;
        });
  }

  private static String block(String name, String statics, Piece body) {
    return """
        FUNCTION_BLOCK "%s" VAR_INPUT a : Bool; END_VAR VAR_OUTPUT q : Bool; END_VAR
        VAR_IN_OUT io : Bool; END_VAR VAR s : Bool; %s END_VAR VAR_TEMP i : Int; END_VAR BEGIN
        %s
        END_FUNCTION_BLOCK
        """
        .formatted(name, statics, body.scl);
  }

  @Test
  void aVerdictIsRightOrUnknown() {
    List<String> inBlock = Stream.concat(MEMBERS.stream(), FLAGS.stream()).toList();
    int rounds = 300;
    int decided = 0;
    for (int round = 0; round < rounds; round++) {
      Piece inner = body(inBlock, Map.of(), 0);
      Piece outer = body(inBlock, Map.of("#x", inner, "#y", inner), 0);
      Piece main = body(FLAGS, Map.of("A", outer, "B", outer), 0);
      String source =
          block("Inner", "", inner)
              + block("Outer", "x, y : \"Inner\";", outer)
              + "DATA_BLOCK \"A\" \"Outer\" BEGIN END_DATA_BLOCK DATA_BLOCK \"B\" \"Outer\" BEGIN END_DATA_BLOCK\n"
              + Plc.main(main.scl);
      Map<String, Boolean> state = new TreeMap<>();
      Stream.concat(INPUTS.stream(), FLAGS.stream())
          .forEach(name -> state.put(name, random.nextBoolean()));
      for (String instance : List.of("A", "A.x", "A.y", "B", "B.x", "B.y")) {
        MEMBERS.forEach(member -> state.put(key(member, instance), random.nextBoolean()));
      }
      Map<String, Boolean> before = Map.of();
      for (int cycle = 0; cycle < 10 && !before.equals(state); cycle++) {
        before = Map.copyOf(state);
        boolean unused = main.run.test(state, "");
      }
      if (!before.equals(state) || !source.contains("\"Out\" :=")) {
        continue; // It oscillates, or may not have the output at all.
      }
      Map<String, Object> exposed = new TreeMap<>(state);
      exposed.keySet().removeIf(name -> !INPUTS.contains(name) && random.nextInt(3) == 0);
      exposed.put("Step", STEP);
      Evaluation result = Plc.explain(Plc.program("a.scl", source), "Out", exposed);
      String about = source + exposed + "\n" + result;
      assertThat(result.contradictions()).as(about).isEmpty();
      if (result.verdict() == Verdict.UNKNOWN) {
        assertThat(result.unknown()).as(about).isNotEmpty();
      } else {
        assertThat(result.verdict())
            .as(about)
            .isEqualTo(state.get("Out") ? Verdict.ON : Verdict.OFF);
        decided++;
      }
    }
    assertThat(decided).isGreaterThan(rounds / 3);
  }
}
