package io.github.opcuamcp.recorder.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.platform.history.Gap;
import io.github.opcuamcp.core.internal.platform.history.Meaning;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.recorder.internal.plan.Limits;
import io.github.opcuamcp.recorder.internal.plan.Location;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RetentionTest {
  private static final long NOW = Ticks.of(Instant.parse("2026-03-01T12:30:00Z"));
  private static final Facts FACTS =
      new Facts(
          "x",
          Optional.empty(),
          NodeAddress.standard(11),
          -1,
          Meaning.Kind.NUMBER,
          Map.of(),
          List.of(),
          0,
          Optional.empty());

  @TempDir Path folder;

  private Link link;
  private Catalog catalog;
  private Rows rows;

  Location location() {
    return new Location.Folder(folder);
  }

  @BeforeEach
  void open() {
    link = new Store(location()).open();
    catalog = new Catalog(link);
    rows = new Rows(link);
    catalog.beat("plc", "feed", NOW, NOW);
  }

  @AfterEach
  void close() {
    link.close();
  }

  private long series(int node, boolean temporary, String feed, List<Row> samples) {
    long id =
        catalog.register(
            "plc", new Series.Key(NodeAddress.standard(node), false), temporary, feed, FACTS);
    rows.prepare(List.of(samples));
    link.transaction(() -> rows.add(Map.of(id, samples)));
    return id;
  }

  private static Row hoursAgo(int hours, double value) {
    return new Row(NOW - hours * Retention.HOUR, value, 11, null);
  }

  private static List<Row> noise(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> new Row(NOW - (count - i) * Ticks.PER_MILLI, Math.sin(i), 11, null))
        .toList();
  }

  private List<Row> all(long series) {
    return rows.samples(series, 0, Long.MAX_VALUE, false, 1_000_000);
  }

  @Test
  void oldDataGoesAndWhatStillHeldIsRestated() {
    long busy = series(1, false, "feed", List.of(hoursAgo(30, 1), hoursAgo(26, 2), hoursAgo(1, 3)));
    long constant = series(2, false, "feed", List.of(hoursAgo(99, 7)));
    long broken =
        series(
            3,
            false,
            "feed",
            List.of(hoursAgo(30, 1), Row.gap(NOW - 29 * Retention.HOUR, "crash"), hoursAgo(1, 3)));
    long ended =
        series(
            4,
            true,
            "gone",
            List.of(hoursAgo(30, 1), Row.gap(NOW - 29 * Retention.HOUR, "recording_ended")));
    long abandoned = series(5, false, "gone", List.of(hoursAgo(30, 1)));
    catalog.raise(new Limits(Duration.ofDays(1), 1_000_000_000));

    assertThat(new Retention(link).apply(NOW)).isTrue();
    long edge = Ticks.of(Instant.parse("2026-02-28T12:00:00Z"));
    assertThat(all(busy)).map(Row::value).containsExactly(2.0, 3.0);
    assertThat(all(constant))
        .singleElement()
        .matches(
            row ->
                row.time() == edge
                    && row.value() == 7
                    && row.received() == NOW - 99 * Retention.HOUR);
    assertThat(rows.gaps(broken, 0, NOW))
        .containsExactly(new Gap(edge, NOW - Retention.HOUR, "crash"));
    assertThat(all(ended)).isEmpty();
    assertThat(all(abandoned)).allMatch(Row::isGap);
  }

  /**
   * How many of two fresh samples are left once a host whose clock is a year ahead has been there.
   */
  int leftByAWrongClock() {
    long now = Ticks.of(Instant.now());
    long id =
        series(
            1,
            false,
            "feed",
            List.of(new Row(now - 2, 1, 11, null), new Row(now - 1, 2, 11, null)));
    catalog.raise(Limits.DEFAULT);
    assertThat(new Retention(link).apply(now + 365 * Ticks.PER_DAY)).isTrue();
    return all(id).size();
  }

  @Test
  void settingsOnlyRaiseTheLimits() {
    catalog.raise(new Limits(Duration.ofDays(90), 2_000_000));
    catalog.raise(new Limits(Duration.ofDays(1), 3_000_000));
    assertThat(catalog.limits()).contains(new Limits(Duration.ofDays(90), 3_000_000));
  }

  @Test
  void aToolsRecordingGoesFirstForSpaceAndThenTheOldest() {
    long lasting = series(1, false, "feed", noise(60_000));
    long alone = link.bytes();
    long temporary = series(2, true, "feed", noise(30_000));
    catalog.set(new Limits(Duration.ofDays(30), alone * 14 / 10));
    assertThat(new Retention(link).apply(NOW)).isTrue();
    assertThat(all(lasting)).hasSize(60_000);
    assertThat(all(temporary)).hasSizeBetween(1, 29_000);

    catalog.set(new Limits(Duration.ofDays(30), alone * 7 / 10));
    assertThat(new Retention(link).apply(NOW)).isTrue();
    assertThat(link.bytes()).isLessThanOrEqualTo(alone * 7 / 10);
    assertThat(all(lasting)).hasSizeBetween(20_000, 50_000).endsWith(noise(60_000).get(59_999));
  }
}
