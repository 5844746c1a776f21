package io.github.opcuamcp.recorder.internal.capture;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import com.google.inject.Guice;
import com.google.inject.Injector;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.call.CallContext;
import io.github.opcuamcp.core.call.Reply;
import io.github.opcuamcp.core.call.RunningCall;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.subscription.Arrival;
import io.github.opcuamcp.core.subscription.Grant;
import io.github.opcuamcp.core.subscription.Item;
import io.github.opcuamcp.core.subscription.Listener;
import io.github.opcuamcp.core.subscription.ReadBack;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.history.HistoryPack;
import io.github.opcuamcp.recorder.RecorderPack;
import io.github.opcuamcp.recorder.RecorderSettings;
import io.github.opcuamcp.recorder.internal.plan.Limits;
import io.github.opcuamcp.recorder.internal.plan.Location;
import io.github.opcuamcp.recorder.internal.plan.Plan;
import io.github.opcuamcp.recorder.internal.plan.Target;
import io.github.opcuamcp.recorder.internal.store.Link;
import io.github.opcuamcp.recorder.internal.store.Retention;
import io.github.opcuamcp.recorder.internal.store.Store;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.TestClock;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Drives the recorder, second by second, through clock steps, silent items, downloads, crashes and
 * a full store. What the tools then answer must be the truth or a gap.
 */
class SimulationTest {
  private static final Instant START = Instant.parse("2026-03-01T12:00:00Z");
  private static final int SECONDS = 900;
  private static final long MAX_BYTES = 1_000_000;

  /** Each tag's seconds between changes. The text fills the store. */
  private static final ImmutableMap<String, Integer> TAGS =
      ImmutableMap.of("Fast", 1, "Slow", 7, "Rare", 100, "Text", 1);

  @TempDir Path folder;

  private final TestClock clock = TestClock.standingAt(START);
  private final FakeServer server = new FakeServer();
  private final NodeId line = server.nodes().object(NodeIds.ObjectsFolder, "Line");
  private final Map<String, NodeId> ids = new HashMap<>();
  private final List<Wire> wires = new ArrayList<>();
  private Sessions sessions;
  private Plan plan;
  private Writer writer;
  private HostClock hostClock;
  private Retention retention;
  private int second;
  private boolean clockIsRight = true;

  private static Object truth(String tag, int second) {
    int count = second / TAGS.get(tag);
    return tag.equals("Text")
        ? count + " " + "x".repeat(1800)
        : (Object) (count + 1_000_000 * TAGS.keySet().asList().indexOf(tag));
  }

  /** A subscription on the simulated server. */
  private final class Wire {
    final Channel channel;
    final Map<Item.Value, Object> sent = new HashMap<>();
    final Set<Item.Value> silent = new HashSet<>();
    List<Item.Value> items = List.of();
    ReadBack check;
    UaSession session;

    Wire(Channel channel) {
      this.channel = channel;
    }

    void step() {
      if (session == null) {
        session =
            sessions.borrow(Optional.empty(), RunningCall.of(Caller.LOCAL, Duration.ofMinutes(5)));
        check = new ReadBack(clock, clock.ticker());
        sent.clear();
        silent.clear();
        items = channel.items(session).stream().map(Item.Value.class::cast).toList();
        for (Item.Value item : items) {
          var grant = new Grant(500, 100, 1000, false, true);
          check.watch(item, session.find(item.node()).orElseThrow(), grant);
          channel.granted(item, grant);
        }
        check.rememberNames(session);
        channel.started(Optional.empty());
      }
      var arrival = new Arrival(clock.instant(), Optional.of(clock.trueTime()), second);
      for (Item.Value item : items) {
        DataValue value =
            server.nodes().get(session.find(item.node()).orElseThrow(), AttributeId.Value);
        if (!silent.contains(item) && !value.value().equals(sent.put(item, value.value()))) {
          check.saw(item, value);
          channel.value(item, value, arrival);
        }
      }
      channel.clocks(clock.trueTime(), clock.instant());
      check.heard();
      channel.heard(clock.instant(), false);
      if (check.isDue()) {
        check.check(session, ReadBack.QUIET, channel);
      }
      check
          .takeSilent()
          .keySet()
          .forEach(
              item -> {
                channel.gap(Listener.Gap.SILENT, Optional.of(item));
                silent.remove(item);
                sent.remove(item);
              });
    }

    void cut() {
      session = null;
      channel.interrupted(new ToolException(ErrorKind.ENDPOINT_OFFLINE, "It is away."));
    }
  }

  private void startRecorder() {
    hostClock = new HostClock(clock, clock.ticker());
    retention = new Retention(clock.ticker());
    Job.Subscriber subscriber =
        channel -> {
          var wire = new Wire(channel);
          wires.add(wire);
          return () -> {
            wires.remove(wire);
            return CompletableFuture.completedFuture(null);
          };
        };
    writer =
        new Writer(
            new Writer.Setup(
                "process " + second,
                true,
                plan,
                List.of("plc"),
                name -> subscriber,
                hostClock,
                List::of,
                new HashMap<>()),
            new Store(plan.location()).open(),
            part -> {});
  }

  private void download(Random random) {
    List<String> order = new ArrayList<>(TAGS.keySet());
    Collections.shuffle(order, random);
    for (String tag : order) {
      ids.put(
          tag,
          server
              .nodes()
              .numbered(
                  line,
                  11 + order.indexOf(tag),
                  tag,
                  tag.equals("Text") ? NodeIds.String : NodeIds.Int32,
                  0));
      publish(tag);
    }
  }

  private void publish(String tag) {
    server
        .nodes()
        .set(
            ids.get(tag),
            AttributeId.Value,
            new DataValue(
                new Variant(truth(tag, second)),
                StatusCode.GOOD,
                new DateTime(START.plusSeconds(second - second % TAGS.get(tag))),
                null));
  }

  private void mishap(Random random) {
    switch (random.nextInt(5)) {
      case 0, 1 -> {
        clock.beOffBy(
            clockIsRight
                ? List.of(
                        Duration.ofHours(1),
                        Duration.ofHours(-8),
                        Duration.ofDays(40),
                        Duration.ofSeconds(-100),
                        Duration.ofSeconds(20))
                    .get(random.nextInt(5))
                : Duration.ZERO);
        clockIsRight = !clockIsRight;
      }
      case 2 ->
          wires.forEach(
              wire ->
                  wire.items.stream()
                      .filter(item -> random.nextBoolean())
                      .forEach(wire.silent::add));
      case 3 -> {
        wires.forEach(Wire::cut);
        server.restart();
        download(random);
      }
      default -> {
        writer.close();
        startRecorder();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void everyAnswerIsTrueOrUnknownAndOnlyTheOldestIsDeleted(int seed) throws SQLException {
    var random = new Random(seed + Long.getLong("simulation.offset", 0) * 100);
    download(random);
    plan =
        new Plan(
            new Location.Folder(folder),
            new Limits(Duration.ofDays(30), MAX_BYTES),
            Map.of(
                "plc",
                TAGS.keySet().stream()
                    .map(
                        tag ->
                            Target.of(
                                Target.Kind.VARIABLE,
                                tag.equals("Slow")
                                    ? NodeAddress.parse("/Line/Slow")
                                    : NodeAddress.of(ids.get(tag)),
                                Duration.ofMillis(500)))
                    .toList()),
            Map.of());
    Injector injector =
        Guice.createInjector(
            ToolSet.builder()
                .add(new HistoryPack())
                .add(new RecorderPack(RecorderSettings.inFolder(folder).build()))
                .replace(Clock.class, clock)
                .lend(server.lend("plc"))
                .module());
    sessions = injector.getInstance(Sessions.class);
    startRecorder();
    int deletions = 0;
    try (var tools =
            new ToolHarness(injector.getInstance(ToolSet.class), CallContext.of(Caller.LOCAL));
        Link link = new Store(plan.location()).open();
        Connection sql =
            DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("recordings.db"))) {
      for (int calm = 0, settled = 0;
          second < SECONDS;
          clock.pass(Duration.ofSeconds(1)), second++, calm++) {
        TAGS.keySet().forEach(this::publish);
        server
            .nodes()
            .set(
                NodeIds.Server_ServerStatus_CurrentTime,
                AttributeId.Value,
                new DateTime(clock.trueTime()));
        server.forgetRequests();
        if (second == SECONDS - 70) {
          clock.beOffBy(Duration.ZERO);
          clockIsRight = true;
        } else if (second < SECONDS - 70 && calm > 4 && random.nextInt(30) == 0) {
          mishap(random);
          calm = 0;
        }
        settled = clockIsRight ? settled + 1 : 0;
        List.copyOf(wires).forEach(Wire::step);
        List<Writer.State> states = writer.step();
        if (second % 20 == 0) {
          deletions += retain(link, sql, states) ? 1 : 0;
        }
        if (second % 40 == 0 && settled > 4) {
          TAGS.keySet().forEach(tag -> check(tools, tag, 0));
        }
      }
      second--;
      clock.pass(Duration.ofSeconds(-1));
      TAGS.keySet()
          .forEach(
              tag ->
                  assertThat(check(tools, tag, 20))
                      .as("known seconds of %s", tag)
                      .isGreaterThan(120));
      assertThat(deletions).as("the store was at its limit").isPositive();
    } finally {
      writer.close();
    }
  }

  private static NavigableSet<Long> texts(Connection sql) throws SQLException {
    NavigableSet<Long> times = new TreeSet<>();
    try (Statement statement = sql.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT ticks FROM recorded_values WHERE name = 'Text' AND gap IS NULL")) {
      while (rows.next()) {
        times.add(rows.getLong(1));
      }
    }
    return times;
  }

  /** True if it deleted something. */
  private boolean retain(Link link, Connection sql, List<Writer.State> states) throws SQLException {
    NavigableSet<Long> before = texts(sql);
    long bytes = link.bytes();
    assertThat(
            retention.apply(
                link,
                hostClock.now(),
                hostClock.hasJumped()
                    ? Optional.empty()
                    : Optional.of(
                        states.stream().flatMap(state -> state.serverTime().stream()).toList())))
        .isEmpty();
    NavigableSet<Long> after = texts(sql);
    before.removeAll(after);
    if (!before.isEmpty()) {
      assertThat(bytes).isGreaterThan(MAX_BYTES);
      assertThat(link.bytes()).isBetween(MAX_BYTES * 9 / 10, MAX_BYTES);
      // What is being recorded by a clock that is behind is the oldest, and keeps its latest rows.
      assertThat(after.headSet(before.last())).hasSizeLessThan(3);
    }
    return !before.isEmpty();
  }

  /**
   * Compares the middle of every second with the truth, and gives how many are known. The last
   * {@code recent} must be.
   */
  private int check(ToolHarness tools, String tag, int recent) {
    Reply reply =
        tools.call(
            "read_opcua_history",
            ToolHarness.arguments(
                "node_id",
                "Line/" + tag,
                "source",
                "recorder",
                "start_time",
                START.minus(Duration.ofDays(1)).toString(),
                "end_time",
                clock.instant().toString(),
                "num_values",
                5000));
    if (reply.error() && second < 10) {
      return 0;
    }
    assertThat(reply.error()).as(reply.text()).isFalse();
    NavigableMap<Instant, JsonNode> samples = new TreeMap<>();
    reply
        .json()
        .get("result")
        .forEach(sample -> samples.put(Instant.parse(sample.get("timestamp").asText()), sample));
    assertThat(samples.headMap(START).values()).as("before anything ran").isEmpty();
    int known = 0;
    for (int at = 0; at < second - 3; at++) {
      Map.Entry<Instant, JsonNode> held = samples.floorEntry(START.plusMillis(1000L * at + 500));
      if (held != null && held.getValue().get("status").asText().equals("Good")) {
        known++;
        assertThat(held.getValue().get("value").asText())
            .as("%s at %d, asked at %d", tag, at, second)
            .isEqualTo(truth(tag, at).toString());
      } else {
        assertThat(at).as("%s is recorded again", tag).isLessThan(second - recent);
      }
    }
    return known;
  }
}
