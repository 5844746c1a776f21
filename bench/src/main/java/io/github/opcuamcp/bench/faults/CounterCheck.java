package io.github.opcuamcp.bench.faults;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.demo.plant.PlantNamespace;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.eclipse.milo.opcua.stack.core.NodeIds;

/**
 * A counter that follows the clock through all of a plant's lives, and the check of its recording.
 */
final class CounterCheck {
  static final String NAME = "Counter";
  private static final Duration STEP = Duration.ofMillis(250);
  private static final Duration WINDOW = Duration.ofSeconds(20);

  /**
   * A server short of processor time may sample no value for a while, but not for this many steps.
   */
  private static final int MOST_UNSAMPLED = 12;

  private final Instant begun = Instant.now();
  private final Map<Long, Instant> firstSampled = new ConcurrentHashMap<>();

  void addTo(DemoPlant plant) {
    PlantNamespace.live(
        plant.namespace().variable(NodeIds.ObjectsFolder, NAME, NodeIds.Int64, 0L),
        () -> {
          Instant now = Instant.now();
          firstSampled.putIfAbsent(valueAt(now), now);
          return valueAt(now);
        });
  }

  private long valueAt(Instant time) {
    return Duration.between(begun, time).dividedBy(STEP);
  }

  /**
   * Every value up to {@code end} must be stored once, at its time, or lie in a gap. Returns the
   * counts.
   */
  String judge(User user, Instant end, Consumer<String> violation) {
    Map<Instant, JsonNode> samples = new TreeMap<>();
    RangeSet<Instant> gaps = TreeRangeSet.create();
    for (Instant from = begun; from.isBefore(end); from = from.plus(WINDOW)) {
      JsonNode page =
          user.ok(
              "read_opcua_history",
              "node_id",
              DemoPlant.node(NAME),
              "session_name",
              "flaky",
              "source",
              "recorder",
              "start_time",
              from.toString(),
              "end_time",
              from.plus(WINDOW).toString(),
              "num_values",
              1000);
      page.get("result").forEach(sample -> samples.put(time(sample, "timestamp"), sample));
      page.path("gaps")
          .forEach(gap -> gaps.add(Range.closed(time(gap, "start"), time(gap, "end"))));
    }
    Set<Long> stored = new HashSet<>();
    boolean afterGap = true;
    for (var sample : samples.entrySet()) {
      boolean good = sample.getValue().get("status").asText().equals("Good");
      long value = sample.getValue().path("value").asLong();
      // The first value after a gap restates the state, which need not have changed.
      if (good
          && ((!stored.add(value) && !afterGap)
              || Math.abs(value - valueAt(sample.getKey())) > MOST_UNSAMPLED)) {
        violation.accept("A sample is stored twice, or at a wrong time: " + sample.getValue());
      }
      afterGap = !good;
    }
    int inGaps = 0;
    int unsampled = 0;
    for (long value = 0; value < valueAt(end); value++) {
      Instant start = begun.plus(STEP.multipliedBy(value));
      Instant sampled = firstSampled.get(value);
      if (stored.contains(value)) {
        unsampled = 0;
      } else if (sampled == null
          ? gaps.intersects(Range.closed(start, start.plus(STEP)))
          : gaps.contains(sampled)) {
        inGaps++;
        unsampled = 0;
      } else if (sampled != null || ++unsampled > MOST_UNSAMPLED) {
        violation.accept("The value " + value + " of " + start + " is neither stored nor in a gap");
      }
    }
    if (stored.isEmpty() || gaps.asRanges().size() < 2) {
      violation.accept("The recording has no values, or shows none of the faults");
    }
    return stored.size() + " values stored, " + inGaps + " in gaps";
  }

  private static Instant time(JsonNode json, String key) {
    return Instant.parse(json.get(key).asText());
  }
}
