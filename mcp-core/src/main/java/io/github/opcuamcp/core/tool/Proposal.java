package io.github.opcuamcp.core.tool;

import io.github.opcuamcp.core.internal.Internal;
import java.util.List;
import java.util.function.Function;

/** What a {@link ChangeTool} wants to happen. One change is a list of one. */
public sealed interface Proposal<R> {
  /** There is nothing to govern: a dry run, a handoff or a read. */
  static <R> Proposal<R> answer(R result) {
    return new Answer<>(result);
  }

  /** A dry run whose reply says what the policy would decide. Nobody is asked, nothing is made. */
  static <R> Proposal<R> preview(Change change, Function<Decision, R> reply) {
    return new Preview<>(List.of(change), decisions -> reply.apply(decisions.get(0)));
  }

  /** A change. {@code apply} runs at most once, after policy, approval and the audit record. */
  static <R> Planned<R> of(Change change, Function<Permit, R> apply) {
    return ofAll(List.of(change), permits -> apply.apply(permits.get(0)));
  }

  /**
   * Writes on one server that are made together or not tried at all. The policy and the audit log
   * see each, and the person is asked once. {@code apply} gets a permit for each, in order, and
   * reports through it where their outcomes differ.
   */
  static <R> Planned<R> ofAll(List<Change> changes, Function<List<Permit>, R> apply) {
    return new Planned<>(
        changes,
        apply,
        refusal -> {
          throw refusal;
        });
  }

  /**
   * A change that the tool's own checks refuse. The audit record then names its server and target.
   */
  static <R> Proposal<R> refusal(Change attempted, ToolException failure) {
    return new Refusal<>(attempted, failure);
  }

  @Internal
  record Refusal<R>(Change attempted, ToolException failure) implements Proposal<R> {}

  @Internal
  record Answer<R>(R result) implements Proposal<R> {}

  @Internal
  record Preview<R>(List<Change> changes, Function<List<Decision>, R> reply)
      implements Proposal<R> {}

  record Planned<R>(
      List<Change> changes, Function<List<Permit>, R> apply, Function<ToolException, R> unapproved)
      implements Proposal<R> {
    /** Answers a missing or declined approval with a result, such as a handoff, not an error. */
    public Planned<R> whenUnapproved(Function<ToolException, R> reply) {
      return new Planned<>(changes, apply, reply);
    }
  }
}
