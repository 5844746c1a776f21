package io.github.opcuamcp.core.types;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.Internal;
import org.eclipse.milo.opcua.stack.core.OpcUaDataType;

/** The DataTypes of namespace 0 that the encodings treat specially. */
@Internal
public final class TypeIds {
  public static final NodeAddress STRUCTURE = NodeAddress.standard(22);
  public static final NodeAddress BASE_DATA_TYPE = NodeAddress.standard(24);
  public static final NodeAddress NUMBER = NodeAddress.standard(26);
  public static final NodeAddress INTEGER = NodeAddress.standard(27);
  public static final NodeAddress UINTEGER = NodeAddress.standard(28);
  public static final NodeAddress ENUMERATION = NodeAddress.standard(29);
  public static final NodeAddress DECIMAL = NodeAddress.standard(50);
  public static final NodeAddress OPTION_SET = NodeAddress.standard(12755);
  public static final NodeAddress UNION = NodeAddress.standard(12756);

  private TypeIds() {}

  public static NodeAddress of(OpcUaDataType builtIn) {
    return NodeAddress.standard(builtIn.getTypeId());
  }
}
