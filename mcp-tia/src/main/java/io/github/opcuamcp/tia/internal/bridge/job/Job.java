package io.github.opcuamcp.tia.internal.bridge.job;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One long operation. */
final class Job {
  private final String id = "job-" + UUID.randomUUID();
  private final Caller owner;
  private final String tool;
  private final String key;
  private final long startedAt = System.nanoTime();
  private final CompletableFuture<ObjectNode> result = new CompletableFuture<>();
  private volatile String activity = "waiting for the bridge";

  Job(Caller owner, String tool, String key) {
    this.owner = owner;
    this.tool = tool;
    this.key = key;
  }

  String id() {
    return id;
  }

  boolean belongsTo(Caller caller) {
    return owner.id().equals(caller.id());
  }

  boolean isSameAs(Job other) {
    return belongsTo(other.owner) && tool.equals(other.tool) && key.equals(other.key);
  }

  CompletableFuture<ObjectNode> result() {
    return result;
  }

  void report(String doing) {
    activity = doing;
  }

  /** Another caller learns only that there is a job. */
  ToolException busy(Caller asking) {
    return belongsTo(asking)
        ? new ToolException(
                ErrorKind.BUSY, "The bridge is busy with " + tool + ". Nothing was sent.")
            .withHint(
                "Call tia_job_status with this jobId until the job ends, then repeat this call.")
            .withDetail("jobId", id)
        : new ToolException(
                ErrorKind.BUSY, "The bridge is busy with another caller's job. Nothing was sent.")
            .withHint("Try again later.");
  }

  ObjectNode running() {
    return Json.object()
        .put("status", "running")
        .put("jobId", id)
        .put("tool", tool)
        .put("activity", activity)
        .put("elapsedSeconds", TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startedAt))
        .put(
            "hint",
            "Call tia_job_status with this jobId; do not repeat the call. If starting or connecting takes minutes, ask a person to look for a dialog on the bridge's host.");
  }

  /**
   * The result, or {@link #running} once the time is up or the call is cancelled. The job goes on.
   */
  ObjectNode await(Duration limit, int offset, ToolCall call) {
    long start = System.nanoTime();
    long end = start + Math.min(limit.toNanos(), call.remaining().toNanos());
    while (true) {
      try {
        ObjectNode answer =
            result.get(
                Math.min(TimeUnit.MILLISECONDS.toNanos(500), end - System.nanoTime()),
                TimeUnit.NANOSECONDS);
        return Pages.of(answer, offset, call, "tia_job_status with the jobId " + id);
      } catch (TimeoutException e) {
        if (end - System.nanoTime() <= 0 || call.isCancelled()) {
          return running();
        }
        call.progress(
            TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startedAt) / 1000.0,
            null,
            tool + ": " + activity);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return running();
      } catch (ExecutionException e) {
        throw (ToolException) requireNonNull(e.getCause());
      }
    }
  }
}
