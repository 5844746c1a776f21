package io.github.opcuamcp.history.internal.changes;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.github.opcuamcp.core.internal.platform.history.Samples;
import io.github.opcuamcp.core.internal.platform.history.SignalRef;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.history.internal.archive.Origin;
import io.github.opcuamcp.history.internal.archive.Preloaded;
import io.github.opcuamcp.history.internal.archive.ServerSignal;
import io.github.opcuamcp.history.internal.archive.Survey;
import io.github.opcuamcp.history.internal.scan.Convoy;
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
      List<Survey.Found> signals, Map<SignalRef, ToolException> failed) {
    var odds = new Odds(signals.size());
    List<FutureTask<Examination.Result>> examinations = new ArrayList<>();
    Map<UaSession, List<Task>> byServer = new LinkedHashMap<>();
    for (Survey.Found found : signals) {
      if (found.signal() instanceof ServerSignal signal) {
        var samples = new Preloaded(signal.samples());
        FutureTask<Examination.Result> examination = examination(found, samples, odds);
        examinations.add(examination);
        byServer
            .computeIfAbsent(signal.session(), unused -> new ArrayList<>())
            .add(new Task(samples, examination));
      } else {
        examinations.add(examination(found, found.signal().samples(), odds));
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
            var convoy = new Convoy(session);
            Lists.partition(tasks, Convoy.MOST_NODES)
                .forEach(group -> readers.execute(() -> run(convoy, group)));
          });
      List<Examination.Result> results = new ArrayList<>();
      for (int i = 0; i < signals.size(); i++) {
        try {
          // A recording is local, and its source need not be thread-safe.
          if (Origin.isRecording(signals.get(i).signal())) {
            examinations.get(i).run();
          }
          results.add(result(examinations.get(i)));
        } catch (ToolException e) {
          if (e.is(ErrorKind.CANCELLED) || e.details().has(ErrorKind.CONNECTION_LOST)) {
            throw e;
          }
          failed.put(signals.get(i).ref(), e);
        }
        call.progress(i + 1, (double) signals.size(), (i + 1) + " signals examined");
      }
      return results;
    } finally {
      readers.shutdownNow();
    }
  }

  private FutureTask<Examination.Result> examination(
      Survey.Found found, Samples samples, Odds odds) {
    return new FutureTask<>(
        () -> {
          call.checkpoint();
          return new Examination(found, samples, baseline).run(odds);
        });
  }

  private void run(Convoy convoy, List<Task> group) {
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
