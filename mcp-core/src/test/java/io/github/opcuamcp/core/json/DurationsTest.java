package io.github.opcuamcp.core.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
  @ParameterizedTest
  @CsvSource({
    "1.5s, 1500",
    "4w, 2419200000",
    "1h30m, 5400000",
    "100 ms, 100",
    "2min, 120000",
    "30D, 2592000000"
  })
  void oneGrammarServesSettingsAndArguments(String text, long millis) {
    assertThat(Durations.parse(text)).hasMillis(millis);
    Instant now = Instant.parse("2026-03-01T00:00:00Z");
    assertThat(
            new PlantTime(Optional.empty(), Clock.fixed(now, ZoneOffset.UTC)).absolute("-" + text))
        .isEqualTo(now.minusMillis(millis).toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "5", "6M", "-1s", "1,5s", "1 year", "999999999999999w"})
  void whatCouldBeMisreadIsRefused(String text) {
    assertThatThrownBy(() -> Durations.parse(text)).hasMessageContaining("with its unit");
  }
}
