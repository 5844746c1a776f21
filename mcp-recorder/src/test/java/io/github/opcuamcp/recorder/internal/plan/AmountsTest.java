package io.github.opcuamcp.recorder.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class AmountsTest {
  @Test
  void timesAndSizesNeedAKnownUnit() {
    assertThat(Amounts.duration("keep", "1.5 h")).isEqualTo(Duration.ofMinutes(90));
    assertThat(Amounts.bytes("maxBytes", "10GB")).isEqualTo(10_000_000_000L);
    assertThat(Amounts.bytes("maxBytes", "2mib")).isEqualTo(2L << 20);
    assertThat(Limits.DEFAULT).hasToString("keep 30d and maxBytes 10GB");
    for (String bad : List.of("30", "", "-1d", "1y", "1,5h", "6M", "999999999999999d")) {
      assertThatThrownBy(() -> Amounts.duration("keep", bad))
          .hasMessageStartingWith("keep must be");
    }
  }
}
