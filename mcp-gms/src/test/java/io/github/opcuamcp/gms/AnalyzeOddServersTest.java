package io.github.opcuamcp.gms;

import static io.github.opcuamcp.gms.FakeMachine.SYSTEM;
import static io.github.opcuamcp.gms.FakeMachine.outputs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.encoding.DefaultEncodingContext;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UInteger;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;
import org.eclipse.milo.opcua.stack.core.types.structured.CallMethodResult;
import org.eclipse.milo.opcua.stack.core.types.structured.CallRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.CallResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.ContentFilter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sixty results on servers with shortcomings. Result n measures n, at second n, in job n mod 2. */
class AnalyzeOddServersTest {
  private static final String[] IDS =
      IntStream.range(0, 60).mapToObj(Integer::toString).toArray(String[]::new);

  private final FakeMachine machine = new FakeMachine();
  private final NodeId management = machine.object(machine.cell, "G:ResultManagement", "G1008");
  private final Set<Object> open = new CopyOnWriteArraySet<>();
  private final AtomicInteger lastHandle = new AtomicInteger();
  @TempDir Path state;
  private ToolHarness tools;

  @BeforeEach
  void connect() {
    machine.method(
        management,
        "R:ReleaseResultHandle",
        inputs -> outputs(open.remove(inputs.get(0)) ? 0 : -2));
    tools =
        ToolHarness.of(
            machine.builder(CoreSettings.builder().stateDir(state).maxReplyBytes(50_000)));
  }

  @AfterEach
  void nothingIsLeftOpen() {
    assertThat(open).isEmpty();
    tools.close();
  }

  private UInteger handle() {
    UInteger handle = uint(lastHandle.incrementAndGet());
    open.add(handle);
    return handle;
  }

  /** A standard structure stands in for a vendor's, with the value as its Radius. */
  private static ExtensionObject result(int n, int characteristics) {
    ExtensionObject value =
        FakeMachine.encode(
            "G5013",
            out -> {
              out.encodeDouble(1.0);
              out.encodeDouble((double) n);
            });
    return FakeMachine.result(
        "" + n,
        Map.of("JobId", "J" + n % 2, "CreationTime", Instant.EPOCH.plusSeconds(n)),
        Stream.generate(() -> value).limit(characteristics).toArray());
  }

  /** Lists all results without a filter, and answers any filter in one way. */
  private void listing(Object filtered) {
    machine.method(
        management,
        "R:GetResultIdListFiltered",
        inputs -> {
          var filter =
              (ContentFilter)
                  ((ExtensionObject) inputs.get(0)).decode(DefaultEncodingContext.INSTANCE);
          return filter.getElements().length > 0 ? filtered : outputs(handle(), IDS, 0);
        });
  }

  private void serving(int characteristics, IntPredicate refused) {
    machine.method(
        management,
        "R:GetResultById",
        inputs -> {
          int n = Integer.parseInt((String) inputs.get(0));
          return refused.test(n)
              ? outputs(uint(0), null, -1)
              : outputs(handle(), result(n, characteristics), 0);
        });
  }

  /** Faults the Call requests for which the function gives a Bad code. */
  private void faulting(Function<CallRequest, Long> status) {
    machine.server.on(
        CallRequest.class,
        request -> {
          long code = status.apply(request);
          if (code != 0) {
            throw FakeServer.fault(code);
          }
          return new CallResponse(
              FakeServer.good(),
              Stream.of(request.getMethodsToCall())
                  .map(machine::answer)
                  .toArray(CallMethodResult[]::new),
              null);
        });
  }

  private static Object[] arguments(Object... more) {
    return Stream.concat(
            Stream.of("systemNodeId", SYSTEM, "fields", Map.of("ResultValue", "Radius")),
            Stream.of(more))
        .toArray();
  }

  private JsonNode analyze(Object... more) {
    return tools.ok("gms_analyze_results", arguments(more));
  }

  private static void assertValues(JsonNode reply, int count, int minimum, int maximum) {
    assertThat(
            Stream.of("count", "minimum", "maximum")
                .map(key -> reply.at("/characteristics/0/" + key).asInt(-1)))
        .containsExactly(count, minimum, maximum);
  }

  @Test
  void fewHandlesNoFiltersAndAVanishedResult() {
    listing(new StatusCode(StatusCodes.Bad_NotSupported));
    serving(1, n -> open.size() > 3 || n == 31);
    JsonNode reply =
        analyze(
            "query",
            Map.of("filterField", "JobId", "filterValue", "J0"),
            "from",
            "1970-01-01T01:00:10+01:00",
            "to",
            "1970-01-01T00:00:50Z");
    assertValues(reply, 20, 10, 48);
    assertThat(reply.at("/skipped/unreadable").asInt()).isEqualTo(1);
  }

  @Test
  void aServerForWhichNoTimeMatchesIsNotBelieved() {
    listing(outputs(uint(0), new String[0], 0));
    serving(1, n -> false);
    assertValues(analyze("from", "1970-01-01T00:00:55Z"), 5, 55, 59);
  }

  @Test
  void aBatchThatIsTooLargeForAMessageIsHalved() {
    listing(outputs());
    serving(1, n -> false);
    faulting(
        request -> request.getMethodsToCall().length > 20 ? StatusCodes.Bad_ResponseTooLarge : 0);
    assertValues(analyze(), 60, 0, 59);
    assertThat(machine.server.requests(CallRequest.class)).hasSizeLessThan(25);
  }

  @Test
  void aServerThatTakesOneCallAtATimeIsLeftFewHandlesToRelease() {
    NodeId limit = NodeIds.Server_ServerCapabilities_OperationLimits_MaxNodesPerMethodCall;
    machine
        .server
        .nodes()
        .node(limit, NodeClass.Variable, new QualifiedName(0, "MaxNodesPerMethodCall"));
    machine.server.nodes().set(limit, AttributeId.Value, uint(1));
    listing(outputs());
    var most = new AtomicInteger();
    serving(
        1,
        n -> {
          most.accumulateAndGet(open.size() + 1, Math::max);
          return false;
        });
    assertValues(analyze(), 60, 0, 59);
    assertThat(most).hasValue(4);
  }

  @Test
  void aLostSessionStartsTheAnalysisOver() {
    listing(outputs());
    serving(1, n -> false);
    var lost = new AtomicBoolean();
    faulting(request -> lost.getAndSet(true) ? 0 : StatusCodes.Bad_SessionIdInvalid);
    assertValues(analyze(), 60, 0, 59);
  }

  @Test
  void aSystemWithoutMethodsIsAnalysedByWhatItPublishes() {
    tools.fails("capability_not_supported", "gms_analyze_results", arguments());
    NodeId folder = machine.object(management, "R:Results", "061");
    IntStream.of(7, 3, 5).forEach(n -> machine.variable(folder, "Slot" + n, result(n, 1)));
    machine.variable(folder, "Latest", result(7, 1));
    machine.variable(folder, "Broken", new DataValue(StatusCodes.Bad_SensorFailure));
    JsonNode reply = analyze();
    assertValues(reply, 3, 3, 7);
    assertThat(reply.at("/skipped/unreadable").asInt()).isEqualTo(1);
    assertThat(reply.get("warnings").toString()).contains("publishes", "BadSensorFailure");
  }

  @Test
  void aPartWithManyCharacteristicsIsPaged() {
    listing(outputs());
    serving(120, n -> false);
    assertThat(
            tools.fails("limit_exceeded", "gms_analyze_results", arguments()).get("hint").asText())
        .contains("120 characteristics", "offset 0", "ResultContent[0]");
    List<String> seen = new ArrayList<>();
    for (int offset = 0; offset >= 0; ) {
      JsonNode page = analyze("offset", offset);
      seen.addAll(page.findValuesAsText("identifier"));
      offset = page.path("nextOffset").asInt(-1);
    }
    assertThat(seen)
        .isEqualTo(IntStream.range(0, 120).mapToObj(i -> "ResultContent[" + i + "]").toList());
  }
}
