package io.github.opcuamcp.recorder.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.signal.Gap;
import io.github.opcuamcp.core.signal.Meaning;
import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.recorder.internal.plan.Limits;
import io.github.opcuamcp.recorder.internal.plan.Location;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.TestClock;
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
  static final long NOW = Ticks.of(Instant.parse("2026-03-01T12:30:00Z"));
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

  final TestClock clock = TestClock.standingAt(Ticks.instant(NOW));
  final Retention retention = new Retention(clock.ticker());
  Location location;
  Link link;
  Catalog catalog;
  private Rows rows;

  Location location() {
    return new Location.Folder(folder);
  }

  @BeforeEach
  void open() {
    location = location();
    link = new Store(location).open();
    catalog = new Catalog(link);
    rows = new Rows(link);
    catalog.beat("plc", "feed", new Segment.Heartbeat(NOW, NOW, NOW));
  }

  @AfterEach
  void close() {
    link.close();
  }

  long series(int node, boolean temporary, String feed, List<Row> samples) {
    long id =
        catalog.register(
            "plc",
            new Catalog.Registration(
                0,
                0,
                new Series.Key(NodeAddress.standard(node), false),
                "",
                0,
                temporary,
                feed,
                FACTS));
    link.transaction(() -> rows.add(Map.of(id, samples)));
    return id;
  }

  private static Row hoursAgo(int hours, double value) {
    return new Row(NOW - hours * Retention.HOUR, value, 11, null);
  }

  /** One a millisecond, up to now. */
  static List<Row> noise(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> new Row(NOW - (count - i) * Ticks.PER_MILLI, Math.sin(i), 11, null))
        .toList();
  }

  List<Row> all(long series) {
    return rows.samples(series, 0, Long.MAX_VALUE, false, 1_000_000);
  }

  Optional<String> apply() {
    return retention.apply(link, NOW, Optional.of(List.of(NOW)));
  }

  /** What counts against maxBytes. */
  long used() {
    new Usage(link).count(catalog.segments());
    return link.dialect()
        .used(link, catalog.segments().stream().mapToLong(each -> each.size().bytes()).sum());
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

    assertThat(apply()).isEmpty();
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

  @Test
  void aHostsWrongClockDeletesNothing() {
    long now = Ticks.of(Instant.now());
    long id =
        series(
            1,
            false,
            "feed",
            List.of(new Row(now - 2, 1, 11, null), new Row(now - 1, 2, 11, null)));
    catalog.raise(Limits.DEFAULT);
    long wrong = now + 365 * Ticks.PER_DAY;
    for (List<Long> servers :
        List.of(List.<Long>of(), List.of(now), List.of(wrong + 3650 * Ticks.PER_DAY))) {
      assertThat(retention.apply(link, wrong, Optional.of(servers))).isEmpty();
      clock.pass(Duration.ofDays(1));
    }
    assertThat(all(id)).map(Row::value).containsExactly(1.0, 2.0);
  }

  @Test
  void withoutAnotherClockTheTimeThatHasRunIsTheWitness() {
    long id =
        series(1, false, "gone", List.of(hoursAgo(2, 1), Row.gap(NOW - Retention.HOUR, "crash")));
    catalog.raise(new Limits(Duration.ofDays(1), 1_000_000_000));
    for (int hours = 0; hours <= 26; hours++) {
      assertThat(all(id)).as("after %d h", hours).hasSize(hours <= 24 ? 2 : 0);
      retention.apply(link, Ticks.of(clock.instant()), Optional.empty());
      clock.pass(Duration.ofHours(1));
    }
  }

  @Test
  void settingsOnlyRaiseTheLimits() {
    catalog.raise(new Limits(Duration.ofDays(90), 2_000_000));
    catalog.raise(new Limits(Duration.ofDays(1), 3_000_000));
    assertThat(catalog.limits()).contains(new Limits(Duration.ofDays(90), 3_000_000));
  }

  @Test
  void eachKindOfRecordingKeepsItsShareAndLosesOnlyItsOldest() {
    long lasting = series(1, false, "feed", noise(60_000));
    long temporary = series(2, true, "feed", noise(10_000));
    long max = used() * 8 / 10;
    catalog.set(new Limits(Duration.ofDays(30), max));
    Eventually.holds(() -> assertThat(apply()).isEmpty());
    assertThat(all(temporary)).as("a running tool's recording within its share").hasSize(10_000);
    assertThat(all(lasting)).hasSizeBetween(42_000, 47_000).endsWith(noise(60_000).get(59_999));
    // PostgreSQL keeps deleted rows while any snapshot may see them, such as autovacuum's own.
    Eventually.holds(
        () -> {
          assertThat(apply()).isEmpty();
          assertThat(link.bytes()).isLessThanOrEqualTo(max);
        });

    long greedy = series(3, true, "feed", noise(50_000));
    Eventually.holds(() -> assertThat(apply()).isEmpty());
    assertThat(all(greedy).size() + all(temporary).size()).isBetween(12_000, 15_500);
    assertThat(all(lasting)).hasSizeBetween(37_000, 43_000);
    assertThat(used()).isBetween(max * 95 / 100, max);
  }

  @Test
  void theOutlookSaysHowLongTheSpaceLastsAndWhatTakesIt() {
    series(1, false, "feed", noise(30_000));
    series(2, false, "feed", noise(10_000));
    long used = used();
    // Both rise by 1,000 rows a second, so the 40,000 are 20 s of the two.
    Usage.Outlook outlook =
        new Usage(link).outlook(new Limits(Duration.ofDays(30), used * 4320), NOW);
    assertThat(outlook.days().orElseThrow()).isBetween(0.8, 1.3);
    assertThat(outlook.largest(catalog.series("plc")))
        .map(outlook::percent)
        .containsExactly(75.0, 25.0);
  }
}
