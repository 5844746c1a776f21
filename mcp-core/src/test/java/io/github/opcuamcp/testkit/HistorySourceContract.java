package io.github.opcuamcp.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.inject.Provider;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.call.RunningCall;
import io.github.opcuamcp.core.signal.Gap;
import io.github.opcuamcp.core.signal.HistorySource;
import io.github.opcuamcp.core.signal.Outcome;
import io.github.opcuamcp.core.signal.Signal;
import io.github.opcuamcp.core.signal.SignalRef;
import io.github.opcuamcp.core.signal.Signals;
import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.core.signal.TimeRange;
import io.github.opcuamcp.core.signal.Watch;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.junit.jupiter.api.Test;

/**
 * What the history tools rely on in every {@link HistorySource}. A source's test implements this
 * and names a signal that it keeps.
 */
public interface HistorySourceContract {
  /** A builder with the source. */
  ToolSet.Builder packs();

  /** The source's name. */
  String source();

  SignalRef signal();

  /** A name in the same session that the source does not keep. */
  SignalRef missing();

  /** All the signal's samples, oldest first: at least four, Good, and milliseconds apart. */
  List<DataValue> samples();

  private long time(int index) {
    return Ticks.of(samples().get(index));
  }

  private TimeRange whole() {
    return new TimeRange(time(0), time(samples().size() - 1) + Ticks.PER_MILLI);
  }

  private void with(SignalRef name, Consumer<Signal> check) {
    var signals = new AtomicReference<Provider<Signals>>();
    try (ToolSet unused =
        packs().add(binder -> signals.set(binder.getProvider(Signals.class))).build()) {
      check.accept(
          signals
              .get()
              .get()
              .signal(
                  name,
                  "signal",
                  new Signals.Query(
                      source(), whole(), RunningCall.of(Caller.LOCAL, Duration.ofSeconds(30)))));
    }
  }

  private static List<String> brief(List<DataValue> samples) {
    return samples.stream()
        .map(
            sample ->
                Ticks.text(Ticks.of(sample))
                    + " "
                    + sample.value().value()
                    + " "
                    + Statuses.name(sample.statusCode()))
        .toList();
  }

  private static List<String> scan(Signal signal, TimeRange range, long skip) {
    List<DataValue> found = new ArrayList<>();
    Outcome outcome =
        signal
            .samples()
            .scan(
                range,
                skip,
                2,
                (sample, time) -> {
                  assertThat(time).isEqualTo(Ticks.of(sample));
                  found.add(sample);
                },
                Watch.NONE);
    assertThat(outcome.end()).isEqualTo(Outcome.End.EXHAUSTED);
    return brief(found);
  }

  @Test
  default void aSignalNamesItsSourceAndIsFoundAgainByItsId() {
    with(
        signal(),
        signal -> {
          assertThat(signal.source()).isEqualTo(source());
          assertThat(signal.name()).isNotBlank();
          with(
              new SignalRef(signal().session(), signal.id()),
              again -> assertThat(scan(again, whole(), 0)).isEqualTo(brief(samples())));
        });
  }

  @Test
  default void aSignalThatItLacksIsAnError() {
    assertThatThrownBy(() -> with(missing(), signal -> scan(signal, whole(), 0)))
        .isInstanceOf(ToolException.class);
  }

  @Test
  default void aRangeHoldsItsStartAndNotItsEnd() {
    with(
        signal(),
        signal -> {
          assertThat(scan(signal, new TimeRange(time(1), time(3)), 0))
              .isEqualTo(brief(samples().subList(1, 3)));
          assertThat(scan(signal, new TimeRange(time(3), time(1)), 0))
              .as("backward")
              .isEqualTo(brief(List.of(samples().get(3), samples().get(2))));
          assertThat(scan(signal, new TimeRange(time(1) + Ticks.PER_MILLI, time(2)), 0))
              .as("between two samples")
              .isEmpty();
        });
  }

  @Test
  default void onlySamplesAtTheVeryStartAreSkipped() {
    with(
        signal(),
        signal ->
            assertThat(scan(signal, new TimeRange(time(1), time(3)), 1))
                .isEqualTo(brief(samples().subList(2, 3))));
  }

  @Test
  default void theSamplesBeforeATimeComeNearestFirst() {
    with(
        signal(),
        signal -> {
          assertThat(brief(signal.samples().before(time(2), sample -> true, 2)))
              .isEqualTo(brief(List.of(samples().get(1), samples().get(0))));
          assertThat(signal.samples().lastBefore(time(0))).isEmpty();
        });
  }

  @Test
  default void gapsLieInTheirRangeInOrderAndAreNotCovered() {
    with(
        signal(),
        signal -> {
          var range = new TimeRange(time(0) - Ticks.PER_DAY, whole().end());
          long reached = range.start();
          long unknown = 0;
          for (Gap gap : signal.samples().gaps(range)) {
            assertThat(gap.start()).isBetween(reached, gap.end() - 1);
            assertThat(gap.end()).isLessThanOrEqualTo(range.end());
            assertThat(gap.cause()).isNotBlank();
            reached = gap.end();
            unknown += gap.end() - gap.start();
          }
          assertThat(signal.samples().coverage(range)).isBetween(1L, range.length() - unknown);
        });
  }
}
