package io.github.opcuamcp.history.internal.reply;

import java.time.Duration;

/**
 * What the history tools have in common. Every conversation pays for these descriptions once for
 * each tool.
 */
public final class Usual {
  public static final String SIGNAL = "A variable, or a formula such as = {A/Power} / {A/Flow}.";
  public static final String SESSION = "If there are several.";
  public static final String START = "ISO 8601, or such as -8h.";
  public static final String END = "Default: now.";
  public static final String SOURCE = "Or server, recorder.";

  /** The deadline of a tool that streams. It ends before the minute after which clients give up. */
  public static final Duration LONG_READ = Duration.ofSeconds(50);

  private Usual() {}
}
