package io.github.opcuamcp.history.internal.changes;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.signal.Signal;
import io.github.opcuamcp.core.signal.SignalRef;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.history.internal.source.Preloaded;
import io.github.opcuamcp.history.internal.source.SharedReads;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.slf4j.LoggerFactory;

/**
 * Runs one call's {@link Examination}s: a server's in groups that share requests, a few at once.
 */
final class Examiners {
  /** Groups that are read at once, so that the server, the network and the tests overlap. */
  private static final int READERS = 3;

  private record Task(Preloaded samples, Runnable examination) {}

  private final Baseline baseline;
  private final ToolCall call;

  Examiners(Baseline baseline, ToolCall call) {
    this.baseline = baseline;
    this.call = call;
  }

  /** The results in the signals' order. Those that have none are put into {@code failed}. */
  List<Examination.Result> examine(
      Map<SignalRef, Signal> named, Map<SignalRef, ToolException> failed) {
    List<Map.Entry<SignalRef, Signal>> signals = List.copyOf(named.entrySet());
    var odds = new Odds(signals.size());
    List<FutureTask<Examination.Result>> examinations = new ArrayList<>();
    Map<UaSession, List<Task>> byServer = new LinkedHashMap<>();
    for (Map.Entry<SignalRef, Signal> found : signals) {
      var examination =
          new FutureTask<>(
              () -> {
                call.checkpoint();
                return new Examination(found.getKey(), found.getValue(), baseline).run(odds);
              });
      examinations.add(examination);
      if (found.getValue().samples() instanceof Preloaded samples) {
        byServer
            .computeIfAbsent(samples.variable().session(), unused -> new ArrayList<>())
            .add(new Task(samples, examination));
      }
    }
    ExecutorService readers =
        Executors.newFixedThreadPool(
            READERS,
            new ThreadFactoryBuilder()
                .setDaemon(true)
                .setNameFormat("opcua-mcp-examine-%d")
                .build());
    try {
      byServer.forEach(
          (session, tasks) -> {
            var convoy = new SharedReads(session);
            Lists.partition(tasks, SharedReads.MOST_NODES)
                .forEach(group -> readers.execute(() -> run(convoy, group)));
          });
      List<Examination.Result> results = new ArrayList<>();
      for (int i = 0; i < signals.size(); i++) {
        try {
          // What cannot share requests is read here, since a source need not be thread-safe.
          if (!(signals.get(i).getValue().samples() instanceof Preloaded)) {
            examinations.get(i).run();
          }
          results.add(result(examinations.get(i)));
        } catch (ToolException e) {
          if (e.is(ErrorKind.CANCELLED) || e.details().has(ErrorKind.CONNECTION_LOST)) {
            throw e;
          }
          failed.put(signals.get(i).getKey(), e);
        }
        call.progress(i + 1, (double) signals.size(), (i + 1) + " signals examined");
      }
      return results;
    } finally {
      readers.shutdownNow();
    }
  }

  private void run(SharedReads convoy, List<Task> group) {
    try {
      baseline.preload(convoy, group.stream().map(Task::samples).toList());
    } catch (ToolException e) {
      LoggerFactory.getLogger(Examiners.class).debug("The signal's own read will tell", e);
    } finally {
      for (Task task : group) {
        task.examination().run();
        task.samples().forget();
      }
    }
  }

  private Examination.Result result(Future<Examination.Result> examination) {
    try {
      return call.await(examination);
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    }
  }
}
