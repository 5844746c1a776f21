package io.github.opcuamcp.core.internal.tools.change;

import io.github.opcuamcp.core.tool.Change;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.Proposal;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.function.Function;

/** Keeps what was attempted when a tool's checks refuse it. */
final class Attempts {
  private Attempts() {}

  /** {@code checks} completes the change as it learns more about it. */
  static <R> Proposal<R> check(
      Change.Builder change, boolean dryRun, Function<Change.Builder, Proposal<R>> checks) {
    try {
      return checks.apply(change);
    } catch (ToolException e) {
      if (e.is(ErrorKind.ENDPOINT_OFFLINE)) {
        // The checks start over on a new session.
        throw e;
      }
      return Proposal.refusal((dryRun ? change.detail("Dry run", "true") : change).build(), e);
    }
  }
}
