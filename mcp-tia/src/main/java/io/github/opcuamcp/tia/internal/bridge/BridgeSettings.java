package io.github.opcuamcp.tia.internal.bridge;

import java.time.Duration;
import java.util.Map;

/** What {@code TiaSettings} say, which documents each part. */
public record BridgeSettings(
    String bridge,
    Duration timeout,
    Duration slowTimeout,
    Duration connectTimeout,
    Duration softDeadline,
    Duration planTtl,
    boolean readOnly,
    Map<String, String> routes) {
  public static final Duration MAX_SOFT_DEADLINE = Duration.ofSeconds(25);
}
