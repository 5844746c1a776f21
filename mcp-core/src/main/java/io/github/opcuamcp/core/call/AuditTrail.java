package io.github.opcuamcp.core.call;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.approval.Approvals;
import io.github.opcuamcp.core.audit.AuditRecord;
import io.github.opcuamcp.core.audit.AuditSink;
import io.github.opcuamcp.core.policy.Access;
import io.github.opcuamcp.core.tool.Decision;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.Permit;
import io.github.opcuamcp.core.tool.ToolException;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Clock;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns the steps of calls into audit records. */
final class AuditTrail {
  private static final Logger LOG = LoggerFactory.getLogger(AuditTrail.class);

  private final AuditSink sink;
  private final Clock clock;

  @Inject
  AuditTrail(AuditSink sink, Clock clock) {
    this.sink = sink;
    this.clock = clock;
  }

  void read(Access access, Decision decision) {
    require(
        new AuditRecord(
            clock.instant(),
            newId(),
            AuditRecord.Stage.READ,
            access,
            "permitted",
            decision.reason(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty()));
  }

  /** Records a refusal, and returns it for throwing. */
  ToolException refusal(Access access, ToolException refusal) {
    attempt(
        new AuditRecord(
            clock.instant(),
            newId(),
            AuditRecord.Stage.REFUSAL,
            access,
            "refused",
            refusal.getMessage(),
            Optional.empty(),
            Optional.empty(),
            Optional.of(brief(refusal))));
    return refusal;
  }

  /** Stores the intent or throws, and returns the handle that stores the outcome. */
  Permit.Outcome intent(Access access, Decision decision, Approvals.Basis basis) {
    String id = newId();
    Optional<String> approval = Optional.of(basis.key());
    require(
        new AuditRecord(
            clock.instant(),
            id,
            AuditRecord.Stage.INTENT,
            access,
            "permitted",
            decision.reason(),
            approval,
            Optional.empty(),
            Optional.empty()));
    return new Permit.Outcome() {
      private final AtomicBoolean reported = new AtomicBoolean();

      @Override
      public void succeeded() {
        report("succeeded", Optional.empty());
      }

      @Override
      public void failed(ToolException failure) {
        report(
            failure.is(ErrorKind.OUTCOME_UNKNOWN) || failure.is(ErrorKind.INTERNAL)
                ? "unknown"
                : "failed",
            Optional.of(brief(failure)));
      }

      private void report(String outcome, Optional<JsonNode> error) {
        if (!reported.getAndSet(true)) {
          attempt(
              new AuditRecord(
                  clock.instant(),
                  id,
                  AuditRecord.Stage.OUTCOME,
                  access,
                  "permitted",
                  decision.reason(),
                  approval,
                  Optional.of(outcome),
                  error));
        }
      }
    };
  }

  private static JsonNode brief(ToolException failure) {
    return failure.toJson().retain("kind", "message", "statusCode");
  }

  private static String newId() {
    return UUID.randomUUID().toString();
  }

  private void require(AuditRecord record) {
    try {
      sink.record(record);
    } catch (IOException | RuntimeException e) {
      throw ToolException.denied(
              "The audit record could not be stored, so nothing was sent: " + e,
              "The operator must make the audit log writable; by default it is audit.jsonl under --state-dir.")
          .withCause(e);
    }
  }

  /** The caller must still learn what happened, so a failure here is only logged. */
  private void attempt(AuditRecord record) {
    try {
      sink.record(record);
    } catch (IOException | RuntimeException e) {
      LOG.error(
          "Audit record {} ({} of {}) could not be stored: {}",
          record.id(),
          record.stage(),
          record.access().tool(),
          e.toString());
    }
  }
}
