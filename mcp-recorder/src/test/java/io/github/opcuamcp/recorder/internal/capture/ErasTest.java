package io.github.opcuamcp.recorder.internal.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.recorder.internal.store.Era;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class ErasTest {
  private static final long HOUR = 3600 * Ticks.PER_SECOND;

  private List<Era> eras;

  private void start(long skewHours) {
    eras = List.of(new Era(0, 0, Optional.of(skewHours * HOUR), 0));
  }

  private long lastSkew() {
    return eras.get(eras.size() - 1).skew().orElseThrow();
  }

  private void step(long hours, long skewHours) {
    eras =
        Eras.next(
            eras,
            OptionalLong.of(hours * HOUR),
            Optional.of(skewHours * HOUR),
            lastSkew(),
            Math.max(0, -hours * HOUR));
  }

  private void restart(long skewHours, long aheadHours) {
    eras =
        Eras.next(
            eras,
            OptionalLong.empty(),
            Optional.of(skewHours * HOUR),
            lastSkew(),
            aheadHours * HOUR);
  }

  private List<Long> shifts() {
    return eras.stream().map(era -> era.shift() / HOUR).toList();
  }

  @Test
  void anExcursionIsPutBackEvenIfTheServersClockIsWrongOrWentAlong() {
    for (long[] skews : new long[][] {{0, -1, 0}, {-5, -6, -5}, {0, 0, 0}}) {
      start(skews[0]);
      step(1, skews[1]);
      assertThat(shifts()).containsExactly(0L, 0L);
      step(-1, skews[2]);
      assertThat(shifts()).containsExactly(0L, -1L, 0L);
    }
  }

  @Test
  void aWrongStartIsCorrectedOnTheServersWordAndStaysSoWhenItRecurs() {
    start(8);
    step(8, 0);
    assertThat(shifts()).containsExactly(8L, 0L);
    restart(8, 8);
    assertThat(shifts()).containsExactly(8L, 0L, 0L);
    step(8, 0);
    assertThat(shifts()).containsExactly(8L, 0L, 8L, 0L);
  }

  @Test
  void aCorrectionWhileNothingRanIsFound() {
    start(0);
    step(-3, 3);
    restart(0, -3);
    assertThat(shifts()).containsExactly(0L, 3L, 0L);
    start(-2);
    restart(0, 2);
    assertThat(shifts()).containsExactly(-2L, 0L);
  }

  @Test
  void neitherASleepNorTheServersOwnClockMovesAnything() {
    start(0);
    step(9, 0);
    restart(4, 0);
    restart(0, 0);
    assertThat(shifts()).containsExactly(0L, 0L, 0L, 0L);
    restart(0, 0);
    assertThat(eras).hasSize(4);
  }
}
