package io.github.opcuamcp.recorder.internal.store;

import io.github.opcuamcp.core.address.NodeAddress;
import java.util.List;
import java.util.Optional;

/** What {@code start_recording} asked for. Times are in ticks; stopping moves {@code ends}. */
public record Recording(
    String id, String server, String owner, long started, long ends, Order order) {
  /** The variables, with namespace URIs, and where each lay when it was asked for. */
  public record Order(
      List<NodeAddress> nodes,
      Optional<NodeAddress> below,
      long samplingMs,
      Optional<List<String>> paths) {}
}
