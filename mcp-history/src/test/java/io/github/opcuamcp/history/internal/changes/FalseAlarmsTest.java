package io.github.opcuamcp.history.internal.changes;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.internal.platform.history.TimeRange;
import io.github.opcuamcp.history.internal.series.Series;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FalseAlarmsTest {
  private static List<Finding> judge(
      Random random, double memory, int baseline, int range, double step, Odds odds) {
    var series = new Series(null);
    double value = random.nextGaussian();
    for (int i = 0; i < baseline + range; i++) {
      value = memory * value + Math.sqrt(1 - memory * memory) * random.nextGaussian();
      series.accept(
          new DataValue(
              new Variant(50 + value + (i >= baseline + range / 4 ? step : 0)),
              StatusCode.GOOD,
              null,
              null),
          (i + 1) * Ticks.PER_SECOND);
    }
    return Detector.judge(
        series,
        new TimeRange((baseline + 1) * Ticks.PER_SECOND, (baseline + range + 1) * Ticks.PER_SECOND),
        true,
        odds);
  }

  @Test
  void quietSignalsOfMixedMemoryRarelyReportAnything() {
    atMostFiveOfAHundredQuietSetsReportAnything(0, 0.99, 140, 140);
  }

  /** Tagged for its run time. */
  @Tag("interop")
  @ParameterizedTest
  @CsvSource({"0.95,0.95,140,140", "0.99,0.99,600,140", "0.5,0.5,60,200"})
  void atMostFiveOfAHundredQuietSetsReportAnything(
      double least, double most, int baseline, int range) {
    var random = new Random(1);
    var odds = new Odds(200);
    int alarmed = 0;
    Multiset<Finding.Kind> kinds = HashMultiset.create();
    for (int set = 0; set < 100; set++) {
      int before = kinds.size();
      for (int i = 0; i < 200; i++) {
        judge(random, least + (most - least) * random.nextDouble(), baseline, range, 0, odds)
            .forEach(finding -> kinds.add(finding.kind()));
      }
      alarmed += kinds.size() > before ? 1 : 0;
    }

    assertThat(alarmed).as("%s", kinds).isLessThanOrEqualTo(5);
  }

  @ParameterizedTest
  @CsvSource({
    "0,3,140",
    "0.5,3,600",
    "0.8,3,600",
    "0.8,5,140",
    "0.9,4,600",
    "0.95,4,600",
    "0.99,3,140"
  })
  void aStepIsStillSeen(double memory, double step, int baseline) {
    var random = new Random(2);
    var odds = new Odds(200);
    long seen =
        IntStream.range(0, 100)
            .filter(i -> !judge(random, memory, baseline, 200, step, odds).isEmpty())
            .count();

    assertThat(seen).isGreaterThanOrEqualTo(90);
  }
}
