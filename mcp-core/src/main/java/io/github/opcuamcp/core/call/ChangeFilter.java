package io.github.opcuamcp.core.call;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.approval.Approvals;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.policy.Access;
import io.github.opcuamcp.core.tool.Change;
import io.github.opcuamcp.core.tool.Decision;
import io.github.opcuamcp.core.tool.Effect;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.MayFail;
import io.github.opcuamcp.core.tool.Permit;
import io.github.opcuamcp.core.tool.Proposal;
import io.github.opcuamcp.core.tool.ToolException;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Takes a change from its description through policy, approval and audit to its outcome. */
final class ChangeFilter {
  private final PolicyFilter policy;
  private final Approvals approvals;
  private final AuditTrail audit;

  @Inject
  ChangeFilter(PolicyFilter policy, Approvals approvals, AuditTrail audit) {
    this.policy = policy;
    this.approvals = approvals;
    this.audit = audit;
  }

  <R> R govern(Access request, Supplier<Proposal<R>> describe, RunningCall call) {
    Proposal<R> proposal = described(request, describe);
    if (proposal instanceof Proposal.Several<R> several) {
      return governSeveral(request, several, describe, call);
    }
    if (!(proposal instanceof Proposal.Planned<R> planned)) {
      return withoutChange(request, proposal);
    }
    Access access = with(request, planned.change());
    Decision decision = policy.require(access);
    Approvals.Basis basis;
    try {
      basis = call.offTheClock(() -> approvals.obtain(access, call.context().asker()));
    } catch (ToolException refusal) {
      return planned.unapproved().apply(audit.refusal(access, refusal));
    }
    if (basis != Approvals.Basis.APPROVER && basis != Approvals.Basis.ELICITATION) {
      return apply(planned, access, decision, basis, call);
    }
    // Minutes may have passed. The tool's own checks run again, and the record gets today's old
    // value.
    Proposal<R> again = described(access, describe);
    if (!(again instanceof Proposal.Planned<R> current)) {
      return withoutChange(request, again);
    }
    Access now = with(request, current.change());
    if (!Approvals.binding(now).equals(Approvals.binding(access))) {
      throw audit.refusal(now, noLongerApproved());
    }
    return apply(current, now, policy.require(now), basis, call);
  }

  private static ToolException noLongerApproved() {
    return ToolException.denied(
        "The change is no longer the one that the person approved, so nothing was sent.",
        "Read the target again, then repeat the call.");
  }

  private <R> R governSeveral(
      Access request,
      Proposal.Several<R> several,
      Supplier<Proposal<R>> describe,
      RunningCall call) {
    List<Access> accesses = with(request, several.changes());
    List<Decision> decisions = policy.requireAll(accesses);
    Approvals.Basis basis;
    try {
      basis = call.offTheClock(() -> approvals.obtain(accesses, call.context().asker()));
    } catch (ToolException refusal) {
      throw refusal(accesses, refusal);
    }
    if (basis != Approvals.Basis.APPROVER && basis != Approvals.Basis.ELICITATION) {
      return applySeveral(several, accesses, decisions, basis, call);
    }
    Proposal<R> again = described(request, describe);
    if (!(again instanceof Proposal.Several<R> current)) {
      return withoutChange(request, again);
    }
    List<Access> now = with(request, current.changes());
    if (!Approvals.binding(now).equals(Approvals.binding(accesses))) {
      throw refusal(now, noLongerApproved());
    }
    return applySeveral(current, now, policy.requireAll(now), basis, call);
  }

  private ToolException refusal(List<Access> accesses, ToolException refusal) {
    for (Access access : accesses) {
      var unused = audit.refusal(access, refusal);
    }
    return refusal;
  }

  private <R> R applySeveral(
      Proposal.Several<R> several,
      List<Access> accesses,
      List<Decision> decisions,
      Approvals.Basis basis,
      RunningCall call) {
    call.checkpoint();
    List<IssuedPermit> permits = new ArrayList<>();
    try {
      for (int i = 0; i < accesses.size(); i++) {
        permits.add(
            new IssuedPermit(
                several.changes().get(i), audit.intent(accesses.get(i), decisions.get(i), basis)));
      }
      R result = several.apply().apply(List.copyOf(permits));
      call.markChangeApplied();
      permits.stream()
          .filter(permit -> !permit.isDeferred())
          .forEach(permit -> permit.outcome().succeeded());
      return result;
    } catch (RuntimeException | Error e) {
      ToolException failure =
          e instanceof ToolException known ? known : crashed(accesses.get(0), e);
      permits.forEach(permit -> permit.outcome().failed(failure));
      throw failure;
    }
  }

  private <R> Proposal<R> described(Access access, Supplier<Proposal<R>> describe) {
    try {
      return describe.get();
    } catch (ToolException e) {
      boolean governed = access.effect().compareTo(Effect.LOCAL) > 0;
      throw governed || e.is(ErrorKind.DENIED) ? audit.refusal(access, e) : e;
    }
  }

  private <R> R withoutChange(Access request, Proposal<R> proposal) {
    if (proposal instanceof Proposal.Refusal<R> refusal) {
      throw audit.refusal(with(request, refusal.attempted()), refusal.failure());
    } else if (proposal instanceof Proposal.SeveralPreviewed<R> preview) {
      return preview
          .reply()
          .apply(with(request, preview.changes()).stream().map(policy::preview).toList());
    }
    return proposal instanceof Proposal.Preview<R> preview
        ? preview.reply().apply(policy.preview(with(request, preview.change())))
        : ((Proposal.Answer<R>) proposal).result();
  }

  private <R> R apply(
      Proposal.Planned<R> planned,
      Access access,
      Decision decision,
      Approvals.Basis basis,
      RunningCall call) {
    call.checkpoint();
    boolean audited =
        access.effect().compareTo(Effect.LOCAL) > 0 || planned.change().personRequired();
    var permit =
        new IssuedPermit(
            planned.change(), audited ? audit.intent(access, decision, basis) : new Unrecorded());
    Permit.Outcome outcome = permit.outcome();
    try {
      R result = planned.apply().apply(permit);
      call.markChangeApplied();
      if (permit.isDeferred()) {
        return result;
      } else if (result instanceof MayFail mayFail && mayFail.failed()) {
        var failure = new ToolException(ErrorKind.RESULT_DOMAIN, "The result reports a failure.");
        JsonNode status = Json.of(result).path("statusCode");
        outcome.failed(status.isTextual() ? failure.withStatusCode(status.asText()) : failure);
      } else {
        outcome.succeeded();
      }
      return result;
    } catch (ToolException e) {
      outcome.failed(e);
      throw e;
    } catch (RuntimeException | Error e) {
      ToolException unknown = crashed(access, e);
      outcome.failed(unknown);
      throw unknown;
    }
  }

  private static ToolException crashed(Access access, Throwable e) {
    LoggerFactory.getLogger(ChangeFilter.class)
        .error("{} failed while making its change", access.tool(), e);
    return new ToolException(
            ErrorKind.OUTCOME_UNKNOWN,
            "The tool failed while making the change (" + e.getClass().getSimpleName() + ").")
        .withHint("Read the target before you repeat the call.")
        .withCause(e);
  }

  private static List<Access> with(Access request, List<Change> changes) {
    return changes.stream().map(change -> with(request, change)).toList();
  }

  private static Access with(Access request, Change change) {
    if (change.effect().compareTo(request.effect()) > 0) {
      throw new IllegalStateException(
          request.tool() + " describes a change beyond its declared effect");
    }
    return new Access(
        request.caller(),
        request.tool(),
        change.effect(),
        request.arguments(),
        Optional.of(change));
  }

  private static final class Unrecorded implements Permit.Outcome {
    @Override
    public void succeeded() {}

    @Override
    public void failed(ToolException failure) {}
  }
}
