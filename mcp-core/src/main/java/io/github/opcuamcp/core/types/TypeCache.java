package io.github.opcuamcp.core.types;

import io.github.opcuamcp.core.address.NodeAddress;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What one session has learnt about its server's types. Calls share it. */
final class TypeCache {
  private final Set<NodeAddress> soughtEncodings = ConcurrentHashMap.newKeySet();
  private volatile TypeModel model = TypeModel.standard();

  TypeModel model() {
    return model;
  }

  synchronized TypeModel add(Collection<DataType> types) {
    model = model.with(types);
    return model;
  }

  Set<NodeAddress> soughtEncodings() {
    return soughtEncodings;
  }
}
