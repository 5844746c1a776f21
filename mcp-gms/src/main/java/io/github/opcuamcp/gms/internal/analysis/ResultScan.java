package io.github.opcuamcp.gms.internal.analysis;

import com.google.common.collect.Lists;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.gms.internal.model.ReadLimits;
import io.github.opcuamcp.gms.internal.results.ResultFilter;
import io.github.opcuamcp.gms.internal.results.ResultStore;
import io.github.opcuamcp.gms.internal.results.StoredResult;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;

/**
 * Reads all results that match a filter, in batches. What the server cannot filter is filtered
 * here.
 */
final class ResultScan {
  /** The most results that are read to find the matching ones. */
  static final int MAX_SCANNED = 20_000;

  private static final int MAX_BATCH = 100;

  /** Keeps a response well below the message size of small servers. */
  private static final int BATCH_BYTES = 250_000;

  private final ResultStore store;
  private final ToolCall call;
  private final List<String> warnings = new ArrayList<>();
  private final Map<String, ToolException> unreadable = new LinkedHashMap<>();
  private int largestBatch = MAX_BATCH;

  ResultScan(ResultStore store, ToolCall call) {
    this.store = store;
    this.call = call;
  }

  /** Hands on each result that the server lists. The sink must still check the filter. */
  void run(ResultFilter filter, int maximumResults, Consumer<StoredResult> sink) {
    List<String> ids = list(filter, maximumResults);
    // The first result shows how large they are.
    int size = 1;
    int largest = 1;
    for (int done = 0; done < ids.size(); ) {
      List<String> batch = ids.subList(done, Math.min(ids.size(), done + size));
      for (StoredResult result : fetch(batch)) {
        if (result.value().value() instanceof ExtensionObject object
            && object.getBody() instanceof ByteString body) {
          largest = Math.max(largest, body.length());
        }
        sink.accept(result);
      }
      done += batch.size();
      size = Math.max(1, Math.min(largestBatch, BATCH_BYTES / largest));
      call.progress(done, (double) ids.size(), "Reading results");
    }
    if (!ids.isEmpty() && unreadable.size() == ids.size()) {
      throw unreadable.values().iterator().next();
    }
    unreadable.entrySet().stream()
        .findFirst()
        .ifPresent(
            first ->
                warnings.add(
                    unreadable.size()
                        + " listed results could not be read. The first is "
                        + Json.excerpt(first.getKey())
                        + ": "
                        + first.getValue().getMessage()));
  }

  /**
   * A server may hold only a few handles at a time, so what fails beside others is tried again in
   * smaller batches.
   */
  private List<StoredResult> fetch(List<String> batch) {
    Map<String, ToolException> failed = new LinkedHashMap<>();
    Map<String, StoredResult> results = new HashMap<>(store.fetch(batch, failed::put));
    if (batch.size() == 1) {
      unreadable.putAll(failed);
    } else if (!failed.isEmpty()) {
      int served = results.size();
      int smaller = Math.max(1, Math.min(served, failed.size() / 2));
      Lists.partition(List.copyOf(failed.keySet()), smaller)
          .forEach(part -> fetch(part).forEach(result -> results.put(result.id(), result)));
      if (results.size() > served) {
        largestBatch = Math.min(largestBatch, Math.max(1, served));
      }
    }
    return batch.stream().map(results::get).filter(Objects::nonNull).toList();
  }

  private List<String> list(ResultFilter filter, int maximumResults) {
    Iterator<ResultFilter> attempts =
        Stream.of(filter, filter.between(Optional.empty(), Optional.empty()), ResultFilter.NONE)
            .distinct()
            .iterator();
    while (true) {
      ResultFilter attempt = attempts.next();
      // Without a filter every result matches, so one too many ends the call before any is read.
      int most = filter.equals(ResultFilter.NONE) ? maximumResults : MAX_SCANNED;
      try {
        List<String> ids = store.ids(attempt, false, most + 1);
        if (ids.size() > most) {
          throw most == maximumResults
              ? tooMany(maximumResults)
              : ReadLimits.exceeded(
                  "The server lists more than "
                      + most
                      + " results, which is too many to search through.",
                  "Select a job with query.");
        }
        return ids.stream().distinct().toList();
      } catch (ToolException e) {
        if (!attempts.hasNext() || !(e.is(ErrorKind.RESULT_DOMAIN) || e.is(ErrorKind.SERVICE))) {
          throw e;
        }
      }
    }
  }

  static ToolException tooMany(int maximumResults) {
    return ReadLimits.exceeded(
        "More than " + maximumResults + " results match.",
        "Narrow them with from, to or query, or raise maximumResults, up to 1000.");
  }

  int unreadable() {
    return unreadable.size();
  }

  List<String> warnings() {
    return warnings;
  }
}
