package io.github.opcuamcp.recorder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ticker;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.audit.AuditRecord;
import io.github.opcuamcp.core.service.BackgroundService;
import io.github.opcuamcp.core.session.LentSession;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.history.HistoryPack;
import io.github.opcuamcp.recorder.internal.factory.RecorderFactory;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.FakeAddressSpace;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.FakeSubscriptions;
import io.github.opcuamcp.testkit.TestClock;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A recorder on a mocked server, with clocks that a test can move. */
abstract class RecorderRig {
  static final String LEVEL = "nsu=urn:fake;s=Level";
  static final Duration FAST = Duration.ofMillis(100);

  @TempDir Path folder;

  final Instant begun = Instant.now();
  final FakeServer server = new FakeServer();
  final FakeSubscriptions subscriptions = server.subscriptions();
  final FakeAddressSpace nodes = server.nodes();
  final NodeId level = nodes.variable(NodeIds.ObjectsFolder, "Level", NodeIds.Int32, 1);
  final List<AuditRecord> audit = new CopyOnWriteArrayList<>();
  final List<ToolHarness> hosts = new ArrayList<>();
  final TestClock clock = TestClock.running();

  abstract RecorderSettings.Builder store();

  abstract Connection connect() throws SQLException;

  @BeforeEach
  void setTheServersClock() {
    subscriptions.useClock(
        new Clock() {
          @Override
          public Instant instant() {
            return clock.trueTime();
          }

          @Override
          public ZoneId getZone() {
            return ZoneOffset.UTC;
          }

          @Override
          public Clock withZone(ZoneId zone) {
            return this;
          }
        });
  }

  @AfterEach
  void closeHosts() {
    hosts.forEach(ToolHarness::close);
  }

  ToolHarness host(RecorderSettings.Builder settings, LentSession session) {
    hosts.add(
        ToolHarness.of(
            ToolSet.builder()
                .add(new HistoryPack())
                .add(new RecorderPack(settings.build()))
                .settings(CoreSettings.builder().stateDir(folder.resolve("state")).build())
                .auditSink(audit::add)
                .replace(Clock.class, clock)
                .replace(Ticker.class, clock.ticker())
                .lend(session)));
    return hosts.get(hosts.size() - 1);
  }

  ToolHarness recording(RecorderSettings.Builder settings) {
    ToolHarness host = host(settings, server.lend("plc"));
    host.tools().start();
    return host;
  }

  RecorderSettings.Builder level() {
    return store().variable("plc", NodeAddress.parse("ns=1;s=Level"), FAST, 0);
  }

  /** A host whose server never answers. */
  ToolHarness offline() {
    return host(
        store(),
        LentSession.of(
                "plc",
                FakeServer.URL,
                () -> {
                  throw new ToolException(ErrorKind.ENDPOINT_OFFLINE, "It is off.");
                })
            .grantedTo(caller -> caller.equals(Caller.LOCAL)));
  }

  JsonNode history(ToolHarness host, String node) {
    return host.ok(
        "read_opcua_history",
        "node_id",
        node,
        "source",
        "recorder",
        "start_time",
        begun.minusSeconds(5).toString(),
        "end_time",
        clock.instant().plusSeconds(5).toString());
  }

  List<String> values(ToolHarness host, String node) {
    return history(host, node)
        .get("result")
        .valueStream()
        .map(
            sample ->
                sample.get("status").asText().equals("BadNoData")
                    ? "gap"
                    : sample.get("value").toString())
        .toList();
  }

  void await(ToolHarness host, String node, String... last) {
    Eventually.holds(
        () ->
            assertThat(values(host, node))
                .as(() -> causes(host, node) + " " + problems(host))
                .endsWith(last));
  }

  List<String> causes(ToolHarness host, String node) {
    return history(host, node).get("gaps").findValuesAsText("cause");
  }

  List<String> sql(String text) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      List<String> found = new ArrayList<>();
      if (statement.execute(text)) {
        try (ResultSet rows = statement.getResultSet()) {
          while (rows.next()) {
            found.add(String.valueOf(rows.getString(1)));
          }
        }
      }
      return found;
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  void set(NodeId node, Object value, long status, Instant source) {
    nodes.set(
        node,
        AttributeId.Value,
        new DataValue(new Variant(value), new StatusCode(status), new DateTime(source), null));
  }

  List<String> problems(ToolHarness host) {
    return host.ok("list_recordings")
        .at("/servers/0/problems")
        .valueStream()
        .map(JsonNode::asText)
        .toList();
  }

  BackgroundService.Health health(ToolHarness host) {
    return host.tools().services().get(0).health();
  }

  double gauge(ToolHarness host, String name) {
    return health(host).gauges().stream()
        .filter(gauge -> gauge.name().equals(name))
        .findFirst()
        .orElseThrow()
        .value();
  }

  /** Lets time pass until something holds. */
  void eventually(Runnable assertion) {
    Eventually.holds(
        () -> {
          clock.pass(Duration.ofMillis(700));
          assertion.run();
        });
  }

  /** The output of {@code opcua-mcp store}, after its exit code. */
  static String command(String... operands) {
    var text = new ByteArrayOutputStream();
    var out = new PrintStream(text, true, UTF_8);
    return new RecorderFactory().commands().get(0).runner().run(List.of(operands), out, out)
        + " "
        + text.toString(UTF_8);
  }
}
