package io.github.opcuamcp.core.session;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.stack.core.encoding.DefaultEncodingContext;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.enumerated.TimestampsToReturn;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadDetails;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadResult;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadValueId;
import org.eclipse.milo.opcua.stack.core.types.structured.RequestHeader;
import org.slf4j.LoggerFactory;

/** HistoryRead, in whichever form of timestamps each node takes. */
record HistoryReads(Services services, HistoryReadDetails details) {
  private static final List<TimestampsToReturn> FORMS =
      List.of(TimestampsToReturn.Source, TimestampsToReturn.Both, TimestampsToReturn.Server);

  static HistoryReadValueId item(NodeId node, ByteString point) {
    return new HistoryReadValueId(node, null, QualifiedName.NULL_VALUE, point);
  }

  private TimestampsToReturn formOf(HistoryReadValueId item) {
    return services
        .state()
        .historyTimes()
        .getOrDefault(item.getNodeId(), TimestampsToReturn.Source);
  }

  /** A page of each. */
  List<HistoryReadResult> read(List<HistoryReadValueId> items) {
    HistoryReadResult[] results = new HistoryReadResult[items.size()];
    Set<Integer> refused = new HashSet<>();
    for (TimestampsToReturn form : FORMS) {
      List<Integer> places =
          IntStream.range(0, items.size())
              .filter(i -> refused.contains(i) || formOf(items.get(i)) == form)
              .boxed()
              .toList();
      Iterator<HistoryReadResult> answers =
          places.isEmpty()
              ? Collections.emptyIterator()
              : send(Lists.transform(places, items::get), form).iterator();
      for (int i : places) {
        results[i] = answers.next();
        if (Statuses.refusesTimestamps(results[i].getStatusCode())
            && items.get(i).getContinuationPoint().isNullOrEmpty()) {
          refused.add(i);
        } else if (refused.remove(i)) {
          services.state().historyTimes().put(items.get(i).getNodeId(), form);
        }
      }
    }
    return List.of(results);
  }

  private List<HistoryReadResult> send(List<HistoryReadValueId> items, TimestampsToReturn form) {
    Consumer<HistoryReadResponse> release =
        answer ->
            release(
                Streams.zip(
                        items.stream(),
                        Requests.listOf(answer.getResults()).stream(),
                        (item, result) -> item(item.getNodeId(), result.getContinuationPoint()))
                    .toList());
    HistoryReadResponse response;
    try {
      response =
          services.request(
              HistoryReadResponse.class, header -> request(header, items, form, false), release);
    } catch (ToolException e) {
      StatusCode refusal =
          e.statusCode()
              .flatMap(Statuses::parse)
              .filter(Statuses::refusesTimestamps)
              .orElseThrow(() -> e);
      return Collections.nCopies(
          items.size(), new HistoryReadResult(refusal, ByteString.NULL_VALUE, null));
    }
    List<HistoryReadResult> results = Requests.listOf(response.getResults());
    if (results.size() != items.size()) {
      release.accept(response);
    }
    return services.matching(items, results);
  }

  /** It never fails. */
  void release(List<HistoryReadValueId> items) {
    items.stream()
        .filter(item -> !item.getContinuationPoint().isNullOrEmpty())
        .collect(groupingBy(this::formOf))
        .forEach(
            (form, held) -> {
              try {
                services
                    .forCleanup()
                    .request(
                        HistoryReadResponse.class, header -> request(header, held, form, true));
              } catch (ToolException e) {
                LoggerFactory.getLogger(HistoryReads.class)
                    .debug("A continuation point stays until the session ends", e);
              }
            });
  }

  private HistoryReadRequest request(
      RequestHeader header,
      List<HistoryReadValueId> items,
      TimestampsToReturn form,
      boolean release) {
    return new HistoryReadRequest(
        header,
        ExtensionObject.encode(DefaultEncodingContext.INSTANCE, details),
        form,
        release,
        items.toArray(HistoryReadValueId[]::new));
  }
}
