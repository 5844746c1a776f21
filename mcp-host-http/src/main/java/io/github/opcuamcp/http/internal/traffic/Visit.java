package io.github.opcuamcp.http.internal.traffic;

import com.google.common.util.concurrent.RateLimiter;
import io.github.opcuamcp.core.internal.call.rpc.Dispatcher;
import io.github.opcuamcp.core.tool.Caller;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One user's presence: MCP sessions, and requests under way. {@link Visits} guards it. */
final class Visit {
  final Caller caller;

  record Session(Dispatcher dispatcher, long lastUse) {}

  /** The longest unused comes first. */
  final Map<String, Session> sessions = new LinkedHashMap<>(4, 0.75f, true);

  final List<Call> calls = new ArrayList<>();
  final RateLimiter pace = RateLimiter.create(Limits.OVERLAPPING_PER_SECOND);
  int requests;
  long largeBytes;
  long lastSeen;

  /** The 2026 protocol has no goodbye, so whoever speaks it leaves only by silence. */
  boolean sessionless;

  boolean saidGoodbye;

  Visit(Caller caller) {
    this.caller = caller;
  }
}
