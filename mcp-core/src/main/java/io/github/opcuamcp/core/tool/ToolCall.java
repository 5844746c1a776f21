package io.github.opcuamcp.core.tool;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One running call: its caller, deadline, cancellation, progress and reply budget. */
public interface ToolCall {
  Caller caller();

  /** The time left until the deadline; zero once it has passed. */
  Duration remaining();

  /** True once the client has cancelled, or the thread is interrupted. */
  boolean isCancelled();

  /** Throws {@code cancelled} or {@code timeout} if the call is over. Long loops call this. */
  void checkpoint();

  /**
   * Waits for a future within the deadline, without cancelling it.
   *
   * @throws ExecutionException if the future failed
   * @throws ToolException of kind {@code timeout} or {@code cancelled}
   */
  <T> T await(Future<T> future) throws ExecutionException;

  /**
   * Reports progress, if the client listens. Reports that do not rise, or come fast, are dropped.
   */
  void progress(double done, @Nullable Double total, String message);

  /** The most UTF-8 bytes that the reply's JSON may have. A larger reply becomes an error. */
  int replyBudget();

  /** Lowers the reply budget to a tool's own limit. It cannot be raised. */
  void limitReply(int bytes);

  /** The bytes that a record, list or JSON value takes in the reply, for fitting a page. */
  int sizeOf(Object value);

  /** Sends an image beside the JSON. Clients count images apart, so the budget does too. */
  void attachImage(byte[] bytes, String mimeType);

  /** The same caller with a new deadline and no cancellation: for clean-up, and for jobs. */
  ToolCall detached(Duration timeout);

  /** The methods that the tool may call without a permit; see {@link ToolSpec#readingWith}. */
  default Set<String> readingMethods() {
    return Set.of();
  }
}
