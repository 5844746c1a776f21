package io.github.opcuamcp.core.audit;

import java.io.IOException;

/** Stores audit records. Calls may overlap. */
@FunctionalInterface
public interface AuditSink {
  /** Returns once the record would survive a crash. If this throws, the change is not made. */
  void record(AuditRecord record) throws IOException;
}
