package io.github.opcuamcp.core.internal.platform.history;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.value.ValueCodec;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;

/**
 * A variable in a history source, for one call, with what is needed to make sense of its samples.
 */
public interface Signal {
  /** As the caller gave it. */
  NodeAddress address();

  String name();

  Optional<String> unit();

  /** The declared DataType. */
  NodeAddress type();

  int valueRank();

  Meaning meaning();

  Configuration configuration();

  /**
   * How far a value in this range may have been from its last sample without a new one being kept.
   */
  default double deadband(TimeRange range) {
    return 0;
  }

  Optional<String> label(Variant value);

  /** Knows the namespaces and structures of its samples. */
  ValueCodec values();

  Samples samples();

  /** A value as plain JSON. */
  default JsonNode json(Variant value) {
    return values().plain(value);
  }
}
