package io.github.opcuamcp.core.signal;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.address.NamespaceMap;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.types.TypeIds;
import io.github.opcuamcp.core.types.TypeModel;
import io.github.opcuamcp.core.types.TypeSource;
import io.github.opcuamcp.core.value.ValueCodec;
import java.util.List;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;

/**
 * A variable in a history source, for one call, with what is needed to make sense of its samples.
 */
public interface Signal {
  /** How replies name it, and a later call can. A node has its NodeId here. */
  String id();

  /** The {@link HistorySource#name} of where it comes from. */
  String source();

  /** As people know it. */
  String name();

  Meaning meaning();

  Traits traits();

  Samples samples();

  default Optional<String> unit() {
    return Optional.empty();
  }

  /** The declared DataType. */
  default NodeAddress type() {
    return TypeIds.BASE_DATA_TYPE;
  }

  /** For the aggregates of OPC 10000-13. */
  default Configuration configuration() {
    return new Configuration(
        traits().between().equals(Optional.of(Traits.Between.HELD)), true, 100, 100, false);
  }

  /**
   * How far a value in this range may have been from its last sample without a new one being kept.
   */
  default double deadband(TimeRange range) {
    return 0;
  }

  default Optional<String> label(Variant value) {
    return meaning().label(value);
  }

  /** The label that a sample had at its own time. */
  default Optional<String> label(DataValue sample) {
    return label(sample.value());
  }

  /** What a reader of this range should be told, in sentences. Ask once it has been read. */
  default List<String> notes(TimeRange range) {
    return List.of();
  }

  /** Knows the namespaces and structures of its samples. */
  default ValueCodec values() {
    return new ValueCodec(NamespaceMap.of(), TypeSource.of(TypeModel.standard()));
  }

  /** A value as plain JSON. */
  default JsonNode json(Variant value) {
    return values().plain(value);
  }

  /**
   * True if each sample is a quantity for its interval, such as the energy of a quarter of an hour,
   * so that samples add up.
   */
  default boolean isAmount() {
    return false;
  }
}
