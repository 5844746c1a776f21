package io.github.opcuamcp.core.types;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.internal.ua.wire.ServerText;
import java.util.Collection;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;

/**
 * Gives types as they are needed. What cannot be found is left out, or has an unknown definition.
 */
public interface TypeSource {
  /** A model with these types, their supertypes and their fields' types. */
  TypeModel withTypes(Collection<NodeAddress> ids);

  /** As {@link #withTypes}, for the types that have these encodings. */
  TypeModel withEncodings(Collection<NodeAddress> encodingIds);

  /** How the strings in these types' values are encoded. */
  @Internal
  default ServerText text() {
    return ServerText.UTF8;
  }

  /** The plain JSON of a stored value, as the types of its own time gave it. */
  @Internal
  default Optional<JsonNode> decodedEarlier(Variant value) {
    return Optional.empty();
  }

  /** A source that has one model and fetches nothing. */
  static TypeSource of(TypeModel model) {
    return new TypeSource() {
      @Override
      public TypeModel withTypes(Collection<NodeAddress> ids) {
        return model;
      }

      @Override
      public TypeModel withEncodings(Collection<NodeAddress> encodingIds) {
        return model;
      }
    };
  }
}
