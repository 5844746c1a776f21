package io.github.opcuamcp.history.internal.summary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PercentilesTest {
  @Test
  void pastTheirRoomTheyStayCloseEvenOnACycle() {
    var percentiles = new Percentiles();
    IntStream.range(0, 1_000_000).forEach(i -> percentiles.add(i % 1000, i % 1000 < 500 ? 3 : 1));
    Summary.Quantiles found = percentiles.result().orElseThrow();
    assertThat(found.p5()).isCloseTo(33, within(5.0));
    assertThat(found.p50()).isCloseTo(333, within(10.0));
    assertThat(found.p95()).isCloseTo(900, within(10.0));
  }
}
