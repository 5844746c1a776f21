package io.github.opcuamcp.core.approval;

/** Asks a person. A host that has its own way to do so binds one, which then takes precedence. */
@FunctionalInterface
public interface Approver {
  /**
   * Blocks until the person answers, at most until the request expires.
   *
   * @return true only for an explicit yes. An exception counts as no
   */
  boolean approve(ApprovalRequest request);
}
