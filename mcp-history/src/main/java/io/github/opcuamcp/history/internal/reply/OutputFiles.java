package io.github.opcuamcp.history.internal.reply;

import static java.util.Objects.requireNonNullElse;

import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.policy.Access;
import io.github.opcuamcp.core.policy.Policy;
import io.github.opcuamcp.core.tool.Decision;
import io.github.opcuamcp.core.tool.Effect;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.transfer.TransferRoot;
import jakarta.inject.Inject;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Saves the answer of a tool that otherwise only reads. The policy saw such a call as a read, so it
 * is asked again before a file is made.
 */
public final class OutputFiles {
  private static final String ARGUMENT = "output_path";

  private static final Pattern FILE_NAME =
      Pattern.compile("(.*?)(?:\\.part(\\d{1,6}))?(\\.[^./\\\\]*)?", Pattern.DOTALL);

  private final TransferRoot root;
  private final Policy policy;

  @Inject
  OutputFiles(TransferRoot root, Policy policy) {
    this.root = root;
    this.policy = policy;
  }

  /** Call this before the work, and before {@link #write}. */
  public void check(String tool, String path, ToolCall call) {
    Decision decision =
        policy.decide(
            new Access(
                call.caller(),
                tool,
                Effect.LOCAL,
                Json.object().put(ARGUMENT, path),
                Optional.empty()));
    if (!decision.permitted()) {
      throw ToolException.denied(decision.reason(), decision.hint());
    }
    root.checkNew(ARGUMENT, path, call);
  }

  public TransferRoot.Transfer write(String path, ToolCall call, TransferRoot.Content content) {
    return root.write(ARGUMENT, path, call, content);
  }

  /** Files are never overwritten, so oven.csv goes on in oven.part2.csv. */
  public static String nextPart(String path) {
    Matcher name = FILE_NAME.matcher(path);
    if (!name.matches()) {
      throw new IllegalStateException("Every text fits the pattern");
    }
    return name.group(1)
        + ".part"
        + (name.group(2) == null ? 2 : Integer.parseInt(name.group(2)) + 1)
        + requireNonNullElse(name.group(3), "");
  }
}
