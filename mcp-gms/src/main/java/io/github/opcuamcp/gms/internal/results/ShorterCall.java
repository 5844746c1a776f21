package io.github.opcuamcp.gms.internal.results;

import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A call with an earlier deadline, which still hears the client's cancellation. */
final class ShorterCall implements ToolCall {
  private static final Duration SLICE = Duration.ofMillis(50);

  private final ToolCall call;
  private final int seconds;
  private final ToolCall timer;

  ShorterCall(ToolCall call, int seconds) {
    this.call = call;
    this.seconds = seconds;
    this.timer = call.detached(Duration.ofSeconds(seconds));
  }

  @Override
  public Duration remaining() {
    return Collections.min(List.of(timer.remaining(), call.remaining()));
  }

  @Override
  public void checkpoint() {
    call.checkpoint();
    if (timer.remaining().isZero()) {
      throw new ToolException(
              ErrorKind.TIMEOUT, "The download did not finish within " + seconds + " s.")
          .withStatusCode("BadTimeout")
          .withHint("Raise timeoutSeconds.");
    }
  }

  @Override
  public <T> T await(Future<T> future) throws ExecutionException {
    while (true) {
      try {
        return call.detached(SLICE).await(future);
      } catch (ToolException sliceEnded) {
        checkpoint();
      }
    }
  }

  @Override
  public Caller caller() {
    return call.caller();
  }

  @Override
  public boolean isCancelled() {
    return call.isCancelled();
  }

  @Override
  public void progress(double done, @Nullable Double total, String message) {
    call.progress(done, total, message);
  }

  @Override
  public int replyBudget() {
    return call.replyBudget();
  }

  @Override
  public void limitReply(int bytes) {
    call.limitReply(bytes);
  }

  @Override
  public int sizeOf(Object value) {
    return call.sizeOf(value);
  }

  @Override
  public void attachImage(byte[] bytes, String mimeType) {
    call.attachImage(bytes, mimeType);
  }

  @Override
  public ToolCall detached(Duration timeout) {
    return call.detached(timeout);
  }

  @Override
  public Set<String> readingMethods() {
    return call.readingMethods();
  }
}
