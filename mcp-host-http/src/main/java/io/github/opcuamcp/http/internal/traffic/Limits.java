package io.github.opcuamcp.http.internal.traffic;

import java.time.Duration;

/**
 * What one user may take.
 *
 * @param idle the silence after which a user counts as gone
 */
public record Limits(int maxRequestBytes, int maxCalls, Duration idle) {
  public static final Limits DEFAULT = new Limits(4 << 20, 16, Duration.ofMinutes(30));

  /** MCP sessions. Clients seldom end theirs, so a new one replaces the one unused for longest. */
  public static final int MAX_SESSIONS = 32;

  /** Few clients open a new MCP session by themselves, so an unused one lasts over a weekend. */
  public static final Duration SESSION_LIFETIME = Duration.ofDays(4);

  /** Requests of all users together. Each has a thread. */
  public static final int MAX_REQUESTS = 800;

  /** A body up to this size counts against no budget. */
  public static final int SMALL_BYTES = 32 << 10;

  /** For a user's overlapping calls, while another user is at work. */
  static final double OVERLAPPING_PER_SECOND = 100;

  public Limits {
    if (maxRequestBytes < 1024 || maxRequestBytes > 64 << 20) {
      throw new IllegalArgumentException("must be from 1024 to " + (64 << 20) + ".");
    } else if (maxCalls < 1 || maxCalls > 256) {
      throw new IllegalArgumentException("must be from 1 to 256.");
    } else if (idle.toMillis() < 1) {
      throw new IllegalArgumentException("must be more than zero.");
    }
  }
}
