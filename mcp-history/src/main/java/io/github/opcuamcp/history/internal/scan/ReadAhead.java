package io.github.opcuamcp.history.internal.scan;

import com.google.common.base.Throwables;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadResult;

/**
 * A request for the next page, on a thread of its own, so that the server and the network work
 * while the last page is used. It ends with the call's deadline or cancellation, as every request
 * does.
 */
final class ReadAhead {
  private final FutureTask<HistoryReadResult> answer;
  private final Thread thread;

  ReadAhead(Callable<HistoryReadResult> request) {
    answer = new FutureTask<>(request);
    thread = new Thread(answer, "opcua-mcp-read-ahead");
    thread.setDaemon(true);
    thread.start();
  }

  /** Waits for the page, or throws what its request threw. An interrupt cancels the request. */
  HistoryReadResult join() {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return answer.get();
        } catch (InterruptedException e) {
          interrupted = true;
          thread.interrupt();
        } catch (ExecutionException e) {
          Throwables.throwIfUnchecked(Objects.requireNonNullElse(e.getCause(), e));
          throw new IllegalStateException(e);
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
