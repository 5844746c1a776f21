package io.github.opcuamcp.tia.internal.plc.analysis;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.tia.internal.plc.analysis.Cycle.Event;
import io.github.opcuamcp.tia.internal.plc.program.Expr;
import io.github.opcuamcp.tia.internal.plc.program.Logic;
import io.github.opcuamcp.tia.internal.plc.program.Member;
import io.github.opcuamcp.tia.internal.plc.program.Names;
import io.github.opcuamcp.tia.internal.plc.program.Statement.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds what several places write whenever they run, so that only the last one counts. */
public final class DoubleWrites {
  private static final int MAX_PLACES = 10;

  /** A variable and the places that write it, in the order they run. */
  public record DoubleWrite(String symbol, Optional<String> address, List<String> places) {}

  private DoubleWrites() {}

  /**
   * Physical outputs first. Other variables count only with coils and call outputs, since SCL often
   * presets one.
   */
  public static List<DoubleWrite> in(Program program, Cycle cycle) {
    Map<List<Object>, List<Event>> groups = new LinkedHashMap<>();
    for (Event event : cycle.events()) {
      List<String> target = event.target();
      Bits bits = program.bits(target.get(0));
      boolean plain = event.kind() == Kind.COIL || event.kind() == Kind.CALL_OUTPUT;
      boolean counts =
          (bits != null && bits.area() == 'Q')
              ? (plain || event.kind() == Kind.ASSIGNMENT)
              : (plain && isFlag(program, event));
      if (counts
          && Logic.isTrue(event.guard())
          && cycle.home(target).isEmpty()
          && !target.contains(Expr.Ref.ANY_INDEX)) {
        List<String> rest = target.subList(1, target.size()).stream().map(Names::key).toList();
        groups
            .computeIfAbsent(
                List.of(bits != null ? bits : Names.key(target.get(0)), rest),
                key -> new ArrayList<>())
            .add(event);
      }
    }
    return groups.values().stream()
        .map(DoubleWrites::together)
        .filter(events -> events.size() > 1)
        .map(events -> describe(program, events))
        .distinct()
        .sorted(Comparator.comparing(found -> !found.address().orElse("").matches("%[QA].*")))
        .toList();
  }

  /** Calls often share one variable for a status word that no one reads. */
  private static boolean isFlag(Program program, Event event) {
    Member member = program.declared(event.target()).member();
    return event.kind() == Kind.COIL || (member != null && member.type().equals("Bool"));
  }

  /**
   * Those that never run without another of them. Blocks that are called in turn may share an
   * output.
   */
  private static List<Event> together(List<Event> events) {
    Multiset<Integer> conditions = HashMultiset.create();
    events.forEach(event -> conditions.add(conditions(event.frame()).get(0)));
    Set<Integer> clashing = new HashSet<>();
    for (Event event : events) {
      List<Integer> own = conditions(event.frame());
      if (conditions.count(own.get(0)) > 1) {
        clashing.add(own.get(0));
      }
      // An assignment in a block that runs only at times may well override a preset.
      for (int outer :
          event.kind() == Kind.ASSIGNMENT ? List.<Integer>of() : own.subList(1, own.size())) {
        if (conditions.contains(outer)) {
          Collections.addAll(clashing, outer, own.get(0));
        }
      }
    }
    return events.stream()
        .filter(event -> clashing.contains(conditions(event.frame()).get(0)))
        .toList();
  }

  /**
   * The ids of the frames around a write that do not always run, innermost first; then -1 for the
   * cycle.
   */
  private static List<Integer> conditions(Frame frame) {
    List<Integer> ids = new ArrayList<>();
    for (Frame outer = frame; outer != null; outer = outer.caller) {
      if (!Logic.isTrue(outer.guard)) {
        ids.add(outer.id);
      }
    }
    if (!Cycle.isIdle(frame)) {
      ids.add(-1);
    }
    return ids;
  }

  private static DoubleWrite describe(Program program, List<Event> events) {
    List<String> target = events.get(0).target();
    List<String> places = new ArrayList<>();
    for (Event event : events.subList(0, Math.min(MAX_PLACES, events.size()))) {
      places.add(
          event.block().name()
              + ", "
              + event.place().describe()
              + (conditions(event.frame()).get(0) < 0 ? "" : ", whenever it is called")
              + ": "
              + (event.kind() == Kind.CALL_OUTPUT
                  ? "call output " + Json.excerpt(Logic.text(event.value()))
                  : Names.key(event.kind().name())));
    }
    if (events.size() > MAX_PLACES) {
      places.add("and " + (events.size() - MAX_PLACES) + " more");
    }
    Optional<String> address =
        Names.isAbsolute(target.get(0))
            ? Optional.of(target.get(0))
            : Optional.ofNullable(program.tag(target.get(0))).map(Member::value);
    return new DoubleWrite(Names.shown(false, program.declared(target).path()), address, places);
  }
}
