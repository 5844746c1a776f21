package io.github.opcuamcp.core.session;

import io.github.opcuamcp.core.call.RunningCall;
import io.github.opcuamcp.core.tool.ToolCall;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps the large answers that running calls hold within a quarter of the heap. An answer's size is
 * known only when it arrives, on a thread that must not wait. So one that finds no room is dropped
 * undecoded, and its call asks again in its turn. The first call always has room.
 */
final class LargeAnswers {
  /** An Int16 of two bytes takes twenty once it is decoded. */
  private static final int GROWTH = 10;

  private static final class Share {
    long held;
    long wanted;
    boolean promised;
  }

  private final long room = Runtime.getRuntime().maxMemory() / 4;
  private final Map<RunningCall, Share> shares = new LinkedHashMap<>();

  /**
   * Whether an answer of so many bytes may be decoded now. Work outside a tool's call always may.
   */
  synchronized boolean admit(ToolCall call, int bytes) {
    if (!(call instanceof RunningCall running) || !running.isUnderWay()) {
      return true;
    }
    Share share = shares.computeIfAbsent(running, unused -> new Share());
    if (share.promised) {
      share.promised = false;
      return true;
    }
    share.wanted = (long) GROWTH * bytes;
    return take(share);
  }

  private boolean take(Share share) {
    shares.keySet().removeIf(call -> !call.isUnderWay());
    long held = shares.values().stream().mapToLong(other -> other.held).sum();
    if (held + share.wanted > room && !shares.values().stream().limit(1).allMatch(share::equals)) {
      return false;
    }
    share.held += share.wanted;
    share.wanted = 0;
    return true;
  }

  /** Whether the call's latest large answer was dropped here. */
  synchronized boolean wasDropped(ToolCall call) {
    return call instanceof RunningCall running
        && shares.getOrDefault(running, new Share()).wanted > 0;
  }

  /** Waits until the dropped answer has room, and keeps that for it. */
  void awaitRoom(RunningCall call) {
    while (!promise(call)) {
      call.checkpoint();
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
    }
  }

  private synchronized boolean promise(RunningCall call) {
    Share share = shares.computeIfAbsent(call, unused -> new Share());
    share.promised = take(share);
    return share.promised;
  }
}
