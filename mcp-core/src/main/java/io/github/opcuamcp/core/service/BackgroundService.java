package io.github.opcuamcp.core.service;

import java.util.List;
import java.util.Optional;

/** Work that outlives calls. It is bound under a profile, and closed with the tool set. */
public interface BackgroundService extends AutoCloseable {
  /**
   * How it is doing.
   *
   * @param problems each with its cause and next step; empty if all is well
   */
  record Health(List<String> problems, List<Gauge> gauges) {}

  /**
   * A figure for monitoring.
   *
   * @param name in snake case, ending in its unit, or in {@code _total} if it only rises
   * @param server the one that it is about, so that only that server's users see it
   */
  record Gauge(String name, String help, Optional<String> server, double value) {}

  /** Returns at once. A failure shows in {@link #health}, and leaves the tools working. */
  void start();

  Health health();

  /** Says, before the start, that this process runs for this work alone and ends with no chat. */
  default void unattended() {}

  /** Stores what is pending. It may come without a start. */
  @Override
  void close();
}
