package io.github.opcuamcp.tia;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.approval.ApprovalRequest;
import io.github.opcuamcp.core.approval.Approver;
import io.github.opcuamcp.core.audit.AuditRecord;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.settings.Permission;
import io.github.opcuamcp.demo.tia.BridgeSimulator;
import io.github.opcuamcp.demo.tia.BridgeSimulator.Received;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The pack on its own simulator, with a clock, a person and an audit log that a test controls. */
final class Workbench implements AutoCloseable {
  static final String PLC = "PLC_1";
  static final String CPU = "OrderNumber:6ES7 214-1AG40-0XB0/V4.5";
  static final String MODULE = "OrderNumber:6ES7 222-1BF32-0XB0/V2.0";
  static final String PROJECT = "C:\\Work\\Line\\Line.ap21";
  static final String PASSWORD = "tr0ub4dor\"&3";

  final BridgeSimulator bridge = BridgeSimulator.start();
  final List<AuditRecord> audit = new CopyOnWriteArrayList<>();
  final List<ApprovalRequest> questions = new CopyOnWriteArrayList<>();
  final ToolHarness tools;
  volatile Approver person = request -> true;

  private final AtomicReference<Instant> now =
      new AtomicReference<>(Instant.parse("2026-03-01T08:00:00Z"));

  Workbench(Path folder) {
    this(folder, tia -> {}, core -> {});
  }

  Workbench(
      Path folder,
      Consumer<TiaSettings.Builder> adjustTia,
      Consumer<CoreSettings.Builder> adjustCore) {
    TiaSettings.Builder tia = TiaSettings.builder().bridge(bridge.url());
    CoreSettings.Builder core =
        CoreSettings.builder()
            .stateDir(folder.resolve("state"))
            .transferRoot(folder)
            .secrets(name -> name.equals("plc-master") ? Optional.of(PASSWORD) : Optional.empty());
    adjustTia.accept(tia);
    adjustCore.accept(core);
    tools =
        ToolHarness.of(
            ToolSet.builder()
                .add(new TiaPack())
                .settings(allowed(core).build())
                .replace(TiaSettings.class, tia.build())
                .replace(Clock.class, new Hands())
                .auditSink(audit::add)
                .approver(
                    request -> {
                      questions.add(request);
                      return person.approve(request);
                    }));
  }

  /** Everything is allowed, unless the test has chosen. */
  private static CoreSettings.Builder allowed(CoreSettings.Builder core) {
    return core.build().allow().isEmpty()
        ? core.allow(Permission.PROJECT, Permission.PLANT, Permission.DEPLOY)
        : core;
  }

  /** Creates a project with one CPU, and starts the logs afresh. */
  Workbench withPlc() {
    ok("tia_project_create", "directory", "C:\\Work", "name", "Line");
    ok("tia_device_create", "typeIdentifier", CPU, "deviceName", "Station");
    bridge.forgetReceived();
    audit.clear();
    return this;
  }

  JsonNode ok(String tool, Object... keysAndValues) {
    return tools.ok(tool, keysAndValues);
  }

  JsonNode fails(String kind, String tool, Object... keysAndValues) {
    return tools.fails(kind, tool, keysAndValues);
  }

  /** The handoff of a call that must stop at this gate. */
  JsonNode stopsAt(String gate, String tool, Object... keysAndValues) {
    JsonNode handoff = ok(tool, keysAndValues);
    assertThat(handoff.path("status").asText())
        .as(handoff.toString())
        .isEqualTo("requires_human_action");
    assertThat(handoff.path("gate").asText()).isEqualTo(gate);
    assertThat(handoff.path("youMustDo").asText()).isNotBlank();
    assertThat(handoff.path("nextSteps")).isNotEmpty();
    return handoff;
  }

  static Object[] download(Object... more) {
    return Stream.concat(
            Stream.of(
                "plc",
                PLC,
                "connectionMode",
                "PN/IE",
                "pcInterfaceName",
                "Simulated adapter",
                "targetInterfaceName",
                "1 X1"),
            Stream.of(more))
        .toArray();
  }

  static Object[] upload(Object... more) {
    return Stream.concat(
            Stream.of(
                "ip",
                "192.168.0.9",
                "connectionMode",
                "PN/IE",
                "pcInterfaceName",
                "Simulated adapter"),
            Stream.of(more))
        .toArray();
  }

  String planDownload(Object... more) {
    return ok(
            "tia_download",
            download(Stream.concat(Stream.of("dryRun", true), Stream.of(more)).toArray()))
        .get("planHash")
        .asText();
  }

  void putFb(String name, String body) {
    ok("tia_source_put", "plc", PLC, "name", name + ".scl", "code", fb(name, body));
  }

  static String fb(String name, String body) {
    return "FUNCTION_BLOCK \""
        + name
        + "\"\nVAR\n  On : Bool;\n  Count : Int := 1;\nEND_VAR\nBEGIN\n"
        + body
        + "\nEND_FUNCTION_BLOCK\n";
  }

  /** The requests other than GET, as "METHOD path". */
  List<String> changesSent() {
    return bridge.received().stream()
        .filter(request -> !request.method().equals("GET"))
        .map(request -> request.method() + " " + request.path())
        .toList();
  }

  List<Received> downloads() {
    return bridge.received().stream()
        .filter(request -> request.path().endsWith("/download"))
        .toList();
  }

  List<String> outcomes() {
    return audit.stream().flatMap(record -> record.outcome().stream()).toList();
  }

  Instant now() {
    return requireNonNull(now.get());
  }

  void pass(Duration time) {
    now.updateAndGet(instant -> instant.plus(time));
  }

  @Override
  public void close() {
    tools.close();
    bridge.close();
  }

  private final class Hands extends Clock {
    @Override
    public ZoneId getZone() {
      return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
      return this;
    }

    @Override
    public Instant instant() {
      return now();
    }
  }
}
