package io.github.opcuamcp.core.call;

import io.github.opcuamcp.core.policy.Access;
import io.github.opcuamcp.core.policy.Policy;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.tool.Decision;
import io.github.opcuamcp.core.tool.ToolException;
import jakarta.inject.Inject;

/** Puts an access before the policy, and records a refusal. */
final class PolicyFilter {
  private final Policy policy;
  private final AuditTrail audit;
  private final boolean auditReads;

  @Inject
  PolicyFilter(Policy policy, AuditTrail audit, CoreSettings settings) {
    this.policy = policy;
    this.audit = audit;
    this.auditReads = settings.auditReads();
  }

  Decision preview(Access access) {
    return policy.decide(access);
  }

  Decision require(Access access) {
    Decision decision = policy.decide(access);
    if (!decision.permitted()) {
      throw audit.refusal(access, ToolException.denied(decision.reason(), decision.hint()));
    }
    if (auditReads && access.change().isEmpty()) {
      audit.read(access, decision);
    }
    return decision;
  }
}
