package io.github.opcuamcp.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ubyte;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ushort;

import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.testkit.FakeAddressSpace;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.encoding.DefaultEncodingContext;
import org.eclipse.milo.opcua.stack.core.types.UaStructuredType;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryData;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryEvent;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryEventFieldList;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadResult;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadEventDetails;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadProcessedDetails;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadRawModifiedDetails;

/** A mocked session with one recorded variable, and the paging habits that real servers have. */
final class MockArchive {
  static final Instant T0 = Instant.parse("2025-03-01T00:00:00Z");
  static final String NODE = "ns=1;s=Signal";

  final FakeServer server = new FakeServer();
  final NodeId variable;
  final List<DataValue> samples = new ArrayList<>();
  final Map<ByteString, Integer> points = new ConcurrentHashMap<>();

  int pageSize = 25;
  int maxPoints = Integer.MAX_VALUE;
  boolean cutsOff;
  boolean includesEnd;
  boolean reusesPoint;
  boolean neverAdvances;
  boolean readsBackward = true;

  /** How many samples of a page come again on the next. */
  int overlap;

  int samplesSent;

  /** Runs before each page with its number, and may fail it. */
  FakeServer.Handler<Integer> beforePage = page -> null;

  private int pages;
  private int lastPoint;

  /** A status with which the first request for the third page of a read fails. */
  private long thirdPageFailure;

  MockArchive(NodeId type, Object value) {
    variable = new NodeId(1, "Signal");
    FakeAddressSpace nodes = server.nodes();
    nodes.node(variable, NodeClass.Variable, new QualifiedName(1, "Signal"));
    nodes.set(variable, AttributeId.DataType, type);
    nodes.set(variable, AttributeId.Value, value);
    nodes.set(variable, AttributeId.AccessLevel, ubyte(5));
    keepsHistory(true);
    server.on(HistoryReadRequest.class, this::answer);
  }

  MockArchive() {
    this(NodeIds.Double, 0.0);
  }

  static String at(double seconds) {
    return T0.plusMillis(Math.round(seconds * 1000)).toString();
  }

  MockArchive failingOnceAtItsThirdPage(long status) {
    thirdPageFailure = status;
    return this;
  }

  void keepsHistory(boolean yes) {
    server
        .nodes()
        .set(NodeIds.HistoryServerCapabilities_AccessHistoryDataCapability, AttributeId.Value, yes);
    server
        .nodes()
        .set(
            NodeIds.HistoryServerCapabilities_AccessHistoryEventsCapability,
            AttributeId.Value,
            yes);
  }

  void offers(NodeId function, String name) {
    NodeId folder =
        server
            .nodes()
            .node(
                NodeIds.Server_ServerCapabilities_AggregateFunctions,
                NodeClass.Object,
                new QualifiedName(0, "AggregateFunctions"));
    server
        .nodes()
        .reference(
            folder,
            NodeIds.Organizes,
            server.nodes().node(function, NodeClass.Object, new QualifiedName(0, name)));
  }

  /** A null value makes a Bad sample. */
  MockArchive add(double seconds, Object value) {
    samples.add(
        new DataValue(
            new Variant(value),
            new StatusCode(value == null ? StatusCodes.Bad_SensorFailure : 0),
            new DateTime(Instant.parse(at(seconds))),
            null));
    return this;
  }

  MockArchive uncertain(double seconds, Object value) {
    samples.add(
        new DataValue(
            new Variant(value),
            new StatusCode(StatusCodes.Uncertain_SensorNotAccurate),
            new DateTime(Instant.parse(at(seconds))),
            null));
    return this;
  }

  int pagesSent() {
    return pages;
  }

  /** The values 0, 1, 2 and so on, with so many at each second. */
  MockArchive counting(int count, int perSecond) {
    IntStream.range(0, count).forEach(i -> add(Math.floorDiv(i, perSecond), (double) i));
    return this;
  }

  ToolHarness tools(Path folder) {
    return tools(folder, 1 << 20);
  }

  ToolHarness tools(Path folder, int budget) {
    return ToolHarness.of(
        ToolSet.builder()
            .add(new HistoryPack())
            .lend(server.lend("mock"))
            .settings(
                CoreSettings.builder()
                    .stateDir(folder.resolve("state"))
                    .transferRoot(folder)
                    .maxReplyBytes(budget)
                    .build()));
  }

  private HistoryReadResponse answer(HistoryReadRequest request) throws Exception {
    if (!request.getReleaseContinuationPoints()) {
      beforePage.handle(pages++);
      long failure = thirdPageFailure;
      if (failure != 0
          && points.getOrDefault(request.getNodesToRead()[0].getContinuationPoint(), 0)
              == 2 * pageSize) {
        thirdPageFailure = 0;
        throw FakeServer.fault(failure);
      }
    }
    return new HistoryReadResponse(
        FakeServer.good(), new HistoryReadResult[] {result(request)}, null);
  }

  private synchronized HistoryReadResult result(HistoryReadRequest request) {
    ByteString given = request.getNodesToRead()[0].getContinuationPoint();
    Integer position = given.isNullOrEmpty() ? Integer.valueOf(0) : points.remove(given);
    if (position == null || request.getReleaseContinuationPoints()) {
      return status(position == null ? StatusCodes.Bad_ContinuationPointInvalid : 0);
    }
    Object details = request.getHistoryReadDetails().decode(DefaultEncodingContext.INSTANCE);
    List<DataValue> listing;
    long asked = 0;
    if (details instanceof ReadRawModifiedDetails raw) {
      if (!readsBackward && raw.getEndTime().utcTime() < raw.getStartTime().utcTime()) {
        return status(StatusCodes.Bad_InvalidArgument);
      }
      listing = between(raw.getStartTime(), raw.getEndTime());
      if (raw.getReturnBounds()) {
        between(raw.getStartTime(), DateTime.MIN_VALUE).stream()
            .findFirst()
            .ifPresent(bound -> listing.add(0, bound));
      }
      asked = raw.getNumValuesPerNode().longValue();
    } else if (details instanceof ReadEventDetails events) {
      listing = between(events.getStartTime(), events.getEndTime());
    } else {
      // The samples stand for the aggregates.
      listing =
          between(
              ((ReadProcessedDetails) details).getStartTime(),
              ((ReadProcessedDetails) details).getEndTime());
    }
    int end =
        (int)
            Math.min(
                listing.size(), position + (asked == 0 ? pageSize : Math.min(asked, pageSize)));
    ByteString point = ByteString.NULL_VALUE;
    if (end < listing.size() && points.size() >= maxPoints) {
      return status(StatusCodes.Bad_NoContinuationPoints);
    } else if (end < listing.size() && !cutsOff) {
      point = ByteString.of(((reusesPoint ? "" : ++lastPoint) + "point").getBytes(UTF_8));
      points.put(point, neverAdvances ? position : Math.max(position + 1, end - overlap));
    }
    List<DataValue> page = listing.subList(position, end);
    samplesSent += page.size();
    UaStructuredType data =
        details instanceof ReadEventDetails
            ? new HistoryEvent(
                page.stream().map(MockArchive::event).toArray(HistoryEventFieldList[]::new))
            : new HistoryData(page.toArray(DataValue[]::new));
    return new HistoryReadResult(
        StatusCode.GOOD, point, ExtensionObject.encode(DefaultEncodingContext.INSTANCE, data));
  }

  /** An event whose severity is the sample's value. */
  private static HistoryEventFieldList event(DataValue sample) {
    Variant[] fields = Collections.nCopies(12, Variant.NULL_VALUE).toArray(Variant[]::new);
    fields[4] = new Variant(sample.sourceTime());
    fields[6] = new Variant(ushort(((Number) sample.value().value()).intValue()));
    fields[9] = new Variant(new StatusCode(StatusCodes.Bad_NoMatch));
    return new HistoryEventFieldList(fields);
  }

  private List<DataValue> between(DateTime start, DateTime end) {
    int sign = end.utcTime() < start.utcTime() ? -1 : 1;
    List<DataValue> found = new ArrayList<>();
    for (DataValue sample : samples) {
      long time = sample.sourceTime().utcTime();
      if (time == start.utcTime()
          || (sign * (time - start.utcTime()) > 0
              && sign * (end.utcTime() - time) > (includesEnd ? -1 : 0))) {
        found.add(sample);
      }
    }
    if (sign < 0) {
      Collections.reverse(found);
    }
    return found;
  }

  static HistoryReadResult status(long code) {
    return new HistoryReadResult(new StatusCode(code), ByteString.NULL_VALUE, null);
  }
}
