package io.github.opcuamcp.history.internal.reply;

import io.github.opcuamcp.core.tool.ToolException;

/** Checks of numeric arguments, whose errors show a right value. */
public final class Counts {
  /** The most records that one reply holds. */
  public static final int MAX_RECORDS = 5000;

  /** The description of every tool's {@code skip}. */
  public static final String SKIP_DOC = "From a continuation.";

  private Counts() {}

  public static void notNegative(String argument, double value, String example) {
    if (value < 0) {
      throw ToolException.invalidArgument(argument, "must be 0 or more, such as " + example);
    }
  }
}
