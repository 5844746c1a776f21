package io.github.opcuamcp.core.internal.space.variable;

import static java.util.Objects.requireNonNull;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.types.DataType;
import java.util.List;
import org.eclipse.milo.opcua.stack.core.OpcUaDataType;

/** Names DataTypes for people. */
public final class TypeNames {
  private TypeNames() {}

  /** The type's BrowseName. A built-in type needs no type model. */
  public static String of(UaSession session, NodeAddress type) {
    long number = type.standardNumber();
    if (number >= 1 && number <= 21) {
      return requireNonNull(OpcUaDataType.fromTypeId((int) number)).name();
    }
    return session
        .types()
        .withTypes(List.of(type))
        .find(type)
        .map(DataType::name)
        .orElse(type.toString());
  }
}
