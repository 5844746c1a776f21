package io.github.opcuamcp.core.types;

import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.OpcUaDataType;

/**
 * How a value of a declared type is encoded (OPC 10000-6, 5.1).
 *
 * @param builtIn the built-in type that carries it in a Variant
 * @param inline true for a structure that a field holds directly, with no ExtensionObject around it
 */
public record Wire(DataType type, OpcUaDataType builtIn, boolean inline) {
  public Optional<Definition.Enumeration> enumeration() {
    return builtIn == OpcUaDataType.Int32
            && type.definition() instanceof Definition.Enumeration items
            && !items.items().isEmpty()
        ? Optional.of(items)
        : Optional.empty();
  }
}
