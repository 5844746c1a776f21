package io.github.opcuamcp.recorder.internal.tools;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.audit.AuditRecord;
import io.github.opcuamcp.core.audit.AuditSink;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.policy.Access;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.Change;
import io.github.opcuamcp.core.tool.Effect;
import io.github.opcuamcp.core.tool.ToolException;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Clock;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.LoggerFactory;

/**
 * Audits what starts or stops a recording. It changes no plant, but it takes a controller's items
 * and a disk's space.
 */
final class RecordingAudit {
  private final AuditSink sink;
  private final Clock clock;

  @Inject
  RecordingAudit(AuditSink sink, Clock clock) {
    this.sink = sink;
    this.clock = clock;
  }

  /** No record, no change. */
  void around(String tool, Caller caller, Change change, Runnable apply) {
    var access = new Access(caller, tool, Effect.LOCAL, Json.object(), Optional.of(change));
    String id = UUID.randomUUID().toString();
    try {
      record(id, access, Optional.empty(), Optional.empty());
    } catch (IOException | RuntimeException e) {
      throw ToolException.denied(
              "The audit record could not be stored, so nothing was done: " + e,
              "The operator must make the audit log writable; by default it is audit.jsonl under --state-dir.")
          .withCause(e);
    }
    try {
      apply.run();
    } catch (ToolException e) {
      outcome(id, access, Optional.of(e.toJson()));
      throw e;
    }
    outcome(id, access, Optional.empty());
  }

  private void outcome(String id, Access access, Optional<JsonNode> error) {
    try {
      record(id, access, Optional.of(error.isEmpty() ? "succeeded" : "failed"), error);
    } catch (IOException | RuntimeException e) {
      LoggerFactory.getLogger(RecordingAudit.class)
          .error("The outcome of {} could not be audited", id, e);
    }
  }

  private void record(String id, Access access, Optional<String> outcome, Optional<JsonNode> error)
      throws IOException {
    sink.record(
        new AuditRecord(
            clock.instant(),
            id,
            outcome.isEmpty() ? AuditRecord.Stage.INTENT : AuditRecord.Stage.OUTCOME,
            access,
            "permitted",
            "the recorder is set",
            Optional.empty(),
            outcome,
            error));
  }
}
