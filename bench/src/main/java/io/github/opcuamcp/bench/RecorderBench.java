package io.github.opcuamcp.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.platform.history.Meaning;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.session.LentSession;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.demo.plant.PlantNamespace;
import io.github.opcuamcp.history.HistoryPack;
import io.github.opcuamcp.recorder.internal.plan.Limits;
import io.github.opcuamcp.recorder.internal.plan.Location;
import io.github.opcuamcp.recorder.internal.plan.Plan;
import io.github.opcuamcp.recorder.internal.store.Catalog;
import io.github.opcuamcp.recorder.internal.store.Cause;
import io.github.opcuamcp.recorder.internal.store.Facts;
import io.github.opcuamcp.recorder.internal.store.Link;
import io.github.opcuamcp.recorder.internal.store.Row;
import io.github.opcuamcp.recorder.internal.store.Rows;
import io.github.opcuamcp.recorder.internal.store.Series;
import io.github.opcuamcp.recorder.internal.store.Store;
import io.github.opcuamcp.recorder.internal.tools.RecorderModule;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.sdk.client.OpcUaClient;
import org.eclipse.milo.opcua.sdk.client.subscriptions.OpcUaMonitoredItem;
import org.eclipse.milo.opcua.sdk.client.subscriptions.OpcUaSubscription;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;

/**
 * The recorder's intake, size and reading. PostgreSQL is measured too once {@code .ci/postgres} is
 * sourced.
 */
final class RecorderBench {
  private static final int VARIABLES = 5000;

  /** At 100 ms the server itself would stay just under the target. */
  private static final int SAMPLING_MILLIS = 90;

  private static final int WARM_SECONDS = 8;
  private static final int SECONDS = 15;

  /** How old a reader's data may be. */
  private static final int LAG_SECONDS = 2;

  private static final int SMALL_STORE = 250_000;
  private static final int MILLION = 1_000_000;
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

  private RecorderBench() {}

  /** The server: noisy Doubles that differ at each sample. It ends with its input. */
  public static void main(String[] arguments) throws IOException {
    try (DemoPlant plant = DemoPlant.start()) {
      NodeId folder = plant.namespace().object(NodeIds.ObjectsFolder, "Noise", "Noise");
      for (int i = 0; i < VARIABLES; i++) {
        PlantNamespace.live(
            plant.namespace().variable(folder, "V" + i, NodeIds.Double, 0.0),
            () -> ThreadLocalRandom.current().nextDouble());
      }
      System.out.println(plant.url());
      System.in.transferTo(OutputStream.nullOutputStream());
    }
  }

  static void run(Table table) throws Exception {
    Map<String, Callable<Location>> stores = new LinkedHashMap<>();
    stores.put("SQLite", () -> new Location.Folder(Processes.scratch()));
    Optional.ofNullable(System.getenv("RECORDER_TEST_POSTGRES"))
        .ifPresent(url -> stores.put("PostgreSQL", () -> schema(url)));
    if (!stores.containsKey("PostgreSQL")) {
      System.err.println("PostgreSQL is not measured, since .ci/postgres was not sourced.");
    }
    Process server =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
                "-cp",
                System.getProperty("java.class.path"),
                RecorderBench.class.getName())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try {
      String url = requireNonNull(server.inputReader(UTF_8).readLine(), "The plant did not start");
      double bare = bare(url);
      for (Map.Entry<String, Callable<Location>> store : stores.entrySet()) {
        intake(table, store.getKey(), store.getValue().call(), url, bare);
      }
    } finally {
      server.destroy();
    }
    size(table);
    for (Map.Entry<String, Callable<Location>> store : stores.entrySet()) {
      reading(table, store.getKey(), store.getValue().call(), store.getValue().call());
    }
  }

  private static Location schema(String url) throws SQLException {
    String name = "bench_" + System.nanoTime();
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE SCHEMA " + name);
    }
    return new Location.Url(url + "&currentSchema=" + name, Optional.empty(), Optional.empty());
  }

  private static Connection connect(Location store) throws SQLException {
    return DriverManager.getConnection(
        store instanceof Location.Url url ? url.url() : "jdbc:sqlite:" + store + "/recordings.db");
  }

  private static double bare(String url) throws Exception {
    OpcUaClient client = OpcUaClient.create(url);
    client.connect();
    try {
      var count = new AtomicLong();
      var subscription = new OpcUaSubscription(client, 100);
      subscription.create();
      for (int i = 0; i < VARIABLES; i++) {
        OpcUaMonitoredItem item =
            OpcUaMonitoredItem.newDataItem(
                new NodeId(
                    requireNonNull(client.getNamespaceTable().getIndex(DemoPlant.NAMESPACE)),
                    "Noise.V" + i));
        item.setSamplingInterval(SAMPLING_MILLIS);
        item.setQueueSize(uint(100));
        item.setDataValueListener((source, value) -> count.incrementAndGet());
        subscription.addMonitoredItem(item);
      }
      subscription.synchronizeMonitoredItems();
      TimeUnit.SECONDS.sleep(WARM_SECONDS);
      long before = count.get();
      TimeUnit.SECONDS.sleep(SECONDS);
      return (count.get() - before) / (double) SECONDS;
    } finally {
      client.disconnect();
    }
  }

  private static long number(Location store, String sql) throws SQLException {
    try (Connection connection = connect(store);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      return rows.next() ? rows.getLong(1) : 0;
    }
  }

  /** Waits until it has recorded for a while and has caught up, or for a minute. */
  private static void awaitWarm(Location location) throws InterruptedException {
    try (var store = new Store(location)) {
      var key =
          new Series.Key(NodeAddress.parse(DemoPlant.node("Noise.V" + (VARIABLES - 1))), false);
      for (int second = 0; second < 60; second++) {
        TimeUnit.SECONDS.sleep(1);
        long now = Ticks.of(Instant.now());
        if (store
            .read(link -> new Catalog(link).series("it", key))
            .flatMap(found -> found)
            .filter(
                series ->
                    series.isLive(now)
                        && now - series.first() > WARM_SECONDS * Ticks.PER_SECOND
                        && now - series.last() < LAG_SECONDS * Ticks.PER_SECOND)
            .isPresent()) {
          return;
        }
      }
    }
  }

  private static void intake(Table table, String name, Location store, String url, double bare)
      throws Exception {
    Path settings =
        Files.writeString(
            Processes.scratch().resolve("settings.yaml"),
            "recorder: {store: '"
                + (store instanceof Location.Url given ? given.url() : store)
                + "'}\nservers: {it: {url: '"
                + url
                + "', securityMode: None, maxItems: "
                + VARIABLES
                + ", record: [{below: '"
                + DemoPlant.node("Noise")
                + "', sampling: "
                + SAMPLING_MILLIS
                + "ms}]}}");
    Process recorder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-Xmx256m",
                "-jar",
                Processes.root().resolve("mcp-host-stdio/target/opcua-mcp.jar").toString(),
                "record",
                "--no-env",
                "--config",
                settings.toString(),
                "--state-dir",
                Processes.scratch().toString())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    long from;
    try {
      awaitWarm(store);
      from = Ticks.of(Instant.now());
      TimeUnit.SECONDS.sleep(SECONDS + LAG_SECONDS);
    } finally {
      // Killed, so that what still waits in its queue does not count, however short the run.
      recorder.destroyForcibly().waitFor();
    }
    String window = " WHERE ticks BETWEEN " + from + " AND " + (from + SECONDS * Ticks.PER_SECOND);
    double rate =
        number(store, "SELECT count(value) FROM recorder_sample" + window) / (double) SECONDS;
    long gaps = number(store, "SELECT count(*) FROM recorder_gap" + window);
    table.row(
        "Recording 5,000 variables in a 256 MB heap, " + name,
        Table.figure(rate) + " values/s, " + gaps + " gaps",
        "",
        "",
        "at least 50,000",
        rate >= 50_000 && gaps == 0);
    table.atLeast(
        "Recording beside a bare subscriber, " + name, rate, "Milo", bare, "values/s", 0.8);
  }

  /**
   * Ten minutes, in commits of half a second as the recorder makes them. Pages are emptier in the
   * first minutes.
   */
  private static void size(Table table) throws IOException {
    var random = new Random(1);
    long start = Ticks.of(Instant.now());
    try (var store = new Store(new Location.Folder(Processes.scratch()));
        Link link = store.open()) {
      for (int commit = 0; commit < 1200; commit++) {
        Map<Long, List<Row>> rows = new TreeMap<>();
        for (long series = VARIABLES; series < VARIABLES + 200; series++) {
          rows.put(
              series,
              IntStream.range(commit * 5, commit * 5 + 5)
                  .mapToObj(
                      i ->
                          new Row(
                              start + i * 100L * Ticks.PER_MILLI,
                              random.nextGaussian(),
                              Row.code(11, random.nextInt(20, 200) * Ticks.PER_MILLI),
                              null))
                  .toList());
        }
        link.transaction(() -> new Rows(link).add(rows));
      }
      double bytes = link.bytes() / (200 * 6000.0);
      table.row(
          "A noisy Double in SQLite, over ten minutes",
          Table.figure(bytes) + " bytes",
          "",
          "",
          "at most 32",
          bytes <= 32);
    }
  }

  /** Ten samples a second up to {@code end}, for variables with so many samples each. */
  private static void fill(Location location, long end, List<Integer> counts) {
    var random = new Random(1);
    try (var store = new Store(location);
        Link link = store.open()) {
      var rows = new Rows(link);
      for (int variable = 1; variable <= counts.size(); variable++) {
        long id =
            new Catalog(link)
                .register(
                    "it", new Series.Key(NodeAddress.standard(variable), false), false, "", FACTS);
        List<Row> samples = new ArrayList<>();
        for (int i = counts.get(variable - 1); i > 0; i--) {
          samples.add(
              new Row(
                  end - i * 100L * Ticks.PER_MILLI,
                  random.nextGaussian(),
                  Row.code(11, 60 * Ticks.PER_MILLI),
                  null));
        }
        samples.add(Row.gap(end, Cause.RECORDER_STOPPED.key()));
        rows.prepare(List.of(samples));
        link.transaction(() -> rows.add(Map.of(id, samples)));
      }
    }
  }

  private static ToolHarness reader(Location store) {
    LentSession off =
        LentSession.of(
                "it",
                "opc.tcp://off.invalid",
                () -> {
                  throw new IllegalStateException("Reading needs no server");
                })
            .grantedTo(caller -> true);
    return ToolHarness.of(
        ToolSet.builder()
            .add(new HistoryPack())
            .add(new RecorderModule(new Plan(store, Limits.DEFAULT, Map.of(), Map.of()), true))
            .lend(off));
  }

  private static Timing.Work summary(ToolHarness tools, long end, int samples) {
    return () -> {
      JsonNode reply =
          tools.ok(
              "summarize_history",
              "node_id",
              "i=1",
              "source",
              "recorder",
              "start_time",
              Ticks.text(end - samples * 100L * Ticks.PER_MILLI),
              "end_time",
              Ticks.text(end));
      if (reply.get("count").asInt() != samples) {
        throw new IllegalStateException(reply.toString());
      }
    };
  }

  private static void reading(Table table, String name, Location small, Location large)
      throws Exception {
    long end = Ticks.of(Instant.now().truncatedTo(ChronoUnit.SECONDS));
    fill(small, end, List.of(SMALL_STORE));
    fill(large, end, List.of(MILLION, 2 * SMALL_STORE, 2 * SMALL_STORE, 2 * SMALL_STORE));
    try (ToolHarness one = reader(small);
        ToolHarness ten = reader(large);
        Connection connection = connect(large)) {
      if (large instanceof Location.Url) {
        // Fresh tables have no statistics, and a plan that sorts would flatter us.
        try (Statement statement = connection.createStatement()) {
          statement.execute("SET enable_sort = off; SET jit = off");
        }
      }
      double[] whole = Timing.medians(2, 5, summary(ten, end, MILLION), () -> scan(connection));
      table.atMost(
          "Summary of 1,000,000 recorded samples, " + name,
          whole[0],
          "JDBC scan",
          whole[1],
          "ms",
          1.5);
      double[] hour = Timing.medians(5, 21, summary(ten, end, 36_000), summary(one, end, 36_000));
      table.atMost(
          "An hour of one variable among 2,500,000 samples, " + name,
          hour[0],
          "among 250,000",
          hour[1],
          "ms",
          1.1);
    }
  }

  private static void scan(Connection connection) throws SQLException {
    double sum = 0;
    try (Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT ticks, value, extra FROM recorder_sample WHERE series = 1 ORDER BY ticks")) {
      while (rows.next()) {
        sum += (double) rows.getLong(1) + rows.getDouble(2) + (rows.getObject(3) == null ? 0 : 1);
      }
    }
    if (sum == 0) {
      throw new IllegalStateException("The scan read nothing");
    }
  }
}
