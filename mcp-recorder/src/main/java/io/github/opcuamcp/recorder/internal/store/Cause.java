package io.github.opcuamcp.recorder.internal.store;

import java.util.Locale;

/** Why a time has no data. */
public enum Cause {
  CONNECTION_LOST,
  LOST_MESSAGE,
  QUEUE_OVERFLOW,
  /** A message was as long as the server's queue, and some servers do not flag what they drop. */
  POSSIBLE_OVERFLOW,
  CRASH,
  DISK_FULL,
  STORE_FAILED,
  STORE_SLOW,
  RECORDER_STOPPED,
  RECORDING_ENDED,
  /** The recorder lives, and has not yet stored anything for this time. */
  NO_HEARTBEAT,
  /** Before the recording began, or since deleted. */
  NOT_RECORDED;

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
