package io.github.opcuamcp.core.call;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.policy.Access;
import io.github.opcuamcp.core.policy.Policy;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.tool.Decision;
import io.github.opcuamcp.core.tool.ToolException;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;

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

  /** Decides every change before it refuses, so that one reply names all that are not permitted. */
  List<Decision> requireAll(List<Access> changes) {
    List<Decision> decisions = changes.stream().map(policy::decide).toList();
    List<ToolException> refusals = new ArrayList<>();
    ArrayNode refused = Json.array();
    for (int i = 0; i < changes.size(); i++) {
      Decision decision = decisions.get(i);
      if (!decision.permitted()) {
        refusals.add(
            audit.refusal(
                changes.get(i), ToolException.denied(decision.reason(), decision.hint())));
        refused
            .addObject()
            .put("index", i)
            .put("target", changes.get(i).change().orElseThrow().target())
            .put("reason", decision.reason());
      }
    }
    if (refusals.isEmpty()) {
      return decisions;
    }
    throw ToolException.denied(
            refusals.size()
                + " of "
                + changes.size()
                + " changes are not permitted, so none was sent. "
                + refusals.get(0).getMessage(),
            refusals.get(0).hint().orElse(""))
        .withDetail("refused", refused);
  }
}
