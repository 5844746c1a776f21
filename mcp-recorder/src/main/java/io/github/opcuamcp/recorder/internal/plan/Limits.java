package io.github.opcuamcp.recorder.internal.plan;

import io.github.opcuamcp.core.json.Durations;
import java.time.Duration;

/** How long data is kept, and in how many bytes. */
public record Limits(Duration keep, long maxBytes) {
  public static final Limits DEFAULT = new Limits(Duration.ofDays(30), 10_000_000_000L);

  public Limits {
    if (keep.toSeconds() < 1 || keep.toDays() > 36_500) {
      throw new IllegalArgumentException("keep must be from 1s to 36500d");
    } else if (maxBytes < 1_000_000) {
      throw new IllegalArgumentException("maxBytes must be 1MB or more");
    }
  }

  /** The longer time and the larger size. */
  public Limits atLeast(Limits other) {
    return new Limits(
        keep.compareTo(other.keep) < 0 ? other.keep : keep, Math.max(maxBytes, other.maxBytes));
  }

  @Override
  public String toString() {
    return "keep " + Durations.text(keep) + " and maxBytes " + Amounts.text(maxBytes);
  }
}
