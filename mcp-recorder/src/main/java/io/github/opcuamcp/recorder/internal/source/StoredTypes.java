package io.github.opcuamcp.recorder.internal.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.MapMaker;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.types.TypeModel;
import io.github.opcuamcp.core.types.TypeSource;
import io.github.opcuamcp.recorder.internal.store.Row;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;

/**
 * Stands in for a server's types. A structure is decoded when it is recorded, since a download can
 * change its type.
 */
final class StoredTypes implements TypeSource {
  // Weak keys compare by identity.
  private final Map<Variant, JsonNode> rows = new MapMaker().weakKeys().makeMap();

  void remember(Variant value, JsonNode parts) {
    rows.put(value, parts);
  }

  Optional<String> label(Variant value) {
    return Optional.ofNullable(rows.get(value)).map(parts -> parts.path(Row.LABEL).textValue());
  }

  @Override
  public Optional<JsonNode> decodedEarlier(Variant value) {
    // A NodeId is written with today's index.
    return value.value() instanceof Number || value.value() instanceof NodeId
        ? Optional.empty()
        : Optional.ofNullable(rows.get(value)).map(parts -> parts.path(Row.PLAIN));
  }

  @Override
  public TypeModel withTypes(Collection<NodeAddress> ids) {
    return TypeModel.standard();
  }

  @Override
  public TypeModel withEncodings(Collection<NodeAddress> encodingIds) {
    return TypeModel.standard();
  }
}
