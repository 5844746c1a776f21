package io.github.opcuamcp.core.signal;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.types.TypeIds;
import io.github.opcuamcp.core.types.TypeModel;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.eclipse.milo.opcua.stack.core.OpcUaDataType;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;

/**
 * Whether a variable holds measurements or states.
 *
 * @param labels the names of its states; a Boolean's are those of 0 and 1
 */
public record Meaning(Kind kind, Map<Long, String> labels) {
  /** The kinds of value that are treated differently. */
  public enum Kind {
    NUMBER,
    /** A number that counts up. */
    COUNTER,
    BOOLEAN,
    ENUMERATION,
    TEXT,
    /** Arrays, structures and the like. */
    OTHER
  }

  /** Goes by the declared type, or by the present value where the type leaves it open. */
  public static Meaning of(
      UaSession session, NodeId node, NodeAddress type, int valueRank, Map<Long, String> labels) {
    if (valueRank >= 0) {
      return of(Kind.OTHER);
    }
    long standard = type.isStandard() ? type.standardNumber() : -1;
    if (standard == OpcUaDataType.Double.getTypeId()
        || standard == OpcUaDataType.Float.getTypeId()) {
      return of(Kind.NUMBER);
    }
    TypeModel types = session.types().withTypes(List.of(type));
    Predicate<OpcUaDataType> is = builtIn -> types.isSubtype(type, TypeIds.of(builtIn));
    if (types.isSubtype(type, TypeIds.ENUMERATION)) {
      return new Meaning(Kind.ENUMERATION, labels);
    } else if (is.test(OpcUaDataType.Boolean)) {
      return new Meaning(Kind.BOOLEAN, labels);
    } else if (is.test(OpcUaDataType.String) || is.test(OpcUaDataType.LocalizedText)) {
      return of(Kind.TEXT);
    } else if (types.isSubtype(type, TypeIds.NUMBER) && !type.equals(TypeIds.DECIMAL)) {
      return new Meaning(labels.isEmpty() ? Kind.NUMBER : Kind.ENUMERATION, labels);
    }
    Object value = session.read(List.of(Requests.value(node))).get(0).value().value();
    if (value instanceof String || value instanceof LocalizedText) {
      return of(Kind.TEXT);
    }
    return of(
        value instanceof Boolean
            ? Kind.BOOLEAN
            : value == null || value instanceof Number ? Kind.NUMBER : Kind.OTHER);
  }

  public static Meaning of(Kind kind) {
    return new Meaning(kind, Map.of());
  }

  /** True for a measurement and a counter. */
  public boolean isQuantity() {
    return kind == Kind.NUMBER || kind == Kind.COUNTER;
  }

  public Optional<String> label(Variant value) {
    Object held =
        value.value() instanceof Boolean flag ? Integer.valueOf(flag ? 1 : 0) : value.value();
    return held instanceof Number number && number.doubleValue() == Math.rint(number.doubleValue())
        ? Optional.ofNullable(labels.get(number.longValue()))
        : Optional.empty();
  }
}
