package io.github.opcuamcp.core.tool;

import io.github.opcuamcp.core.internal.Internal;
import java.util.List;
import java.util.function.Function;

/** What a {@link ChangeTool} wants to happen. */
public sealed interface Proposal<R> {
  /** There is nothing to govern: a dry run, a handoff or a read. */
  static <R> Proposal<R> answer(R result) {
    return new Answer<>(result);
  }

  /** A dry run whose reply says what the policy would decide. Nobody is asked, nothing is made. */
  static <R> Proposal<R> preview(Change change, Function<Decision, R> reply) {
    return new Preview<>(change, reply);
  }

  /** A change. {@code apply} runs at most once, after policy, approval and the audit record. */
  static <R> Planned<R> of(Change change, Function<Permit, R> apply) {
    return new Planned<>(
        change,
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

  record Refusal<R>(Change attempted, ToolException failure) implements Proposal<R> {}

  record Answer<R>(R result) implements Proposal<R> {}

  /**
   * Plant changes on one server that are made together or not tried at all. The policy and the
   * audit log see each, and the person is asked once. {@code apply} gets a permit for each, in
   * order, and reports through it where their outcomes differ.
   */
  @Internal
  record Several<R>(List<Change> changes, Function<List<Permit>, R> apply) implements Proposal<R> {}

  /** The dry run of {@link Several}. */
  @Internal
  record SeveralPreviewed<R>(List<Change> changes, Function<List<Decision>, R> reply)
      implements Proposal<R> {}

  record Preview<R>(Change change, Function<Decision, R> reply) implements Proposal<R> {}

  record Planned<R>(Change change, Function<Permit, R> apply, Function<ToolException, R> unapproved)
      implements Proposal<R> {
    /** Answers a missing or declined approval with a result, such as a handoff, not an error. */
    public Planned<R> whenUnapproved(Function<ToolException, R> reply) {
      return new Planned<>(change, apply, reply);
    }
  }
}
