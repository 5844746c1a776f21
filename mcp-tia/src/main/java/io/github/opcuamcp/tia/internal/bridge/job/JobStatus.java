package io.github.opcuamcp.tia.internal.bridge.job;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.tool.Bounds;
import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolSpec;
import jakarta.inject.Inject;
import java.time.Duration;

/** Waits for a job. It never calls the bridge, so it is never busy. */
public final class JobStatus implements Tool<JobStatus.Arguments, ObjectNode> {
  public record Arguments(
      @Doc("From an answer with status running, or from a busy error.") String jobId,
      @Doc("How long to wait for the result.") @Bounds(min = 0, max = 25) @Default("20")
          double waitSeconds,
      @Doc("page.nextOffset of a result that came in parts.") @Bounds(min = 0) @Default("0")
          int offset) {}

  private final Worker worker;

  @Inject
  JobStatus(Worker worker) {
    this.worker = worker;
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.readOnly(
        "tia_job_status",
        "Wait for a job",
        "Waits for a job that answered status:running. Gives its result, error or handoff, or running again.");
  }

  @Override
  public ObjectNode call(Arguments arguments, ToolCall call) {
    return worker
        .find(arguments.jobId(), call.caller())
        .await(
            Duration.ofMillis((long) (arguments.waitSeconds() * 1000)), arguments.offset(), call);
  }
}
