package io.github.opcuamcp.history.internal.archive;

import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.types.TypeIds;
import io.github.opcuamcp.core.types.TypeModel;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.eclipse.milo.opcua.stack.core.OpcUaDataType;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;

/**
 * Whether a variable holds measurements or states.
 *
 * @param labels the names of its states; a Boolean's are those of 0 and 1
 */
public record Meaning(Kind kind, Map<Long, String> labels) {
  /** The kinds of value that are treated differently. */
  public enum Kind {
    NUMBER,
    BOOLEAN,
    ENUMERATION,
    TEXT,
    /** Arrays, structures and the like. */
    OTHER
  }

  /** Goes by the declared type, or by the present value where the type leaves it open. */
  public static Meaning of(Signal signal) {
    if (signal.valueRank() >= 0) {
      return of(Kind.OTHER);
    }
    UaSession session = signal.session();
    long standard = signal.type().isStandard() ? signal.type().standardNumber() : -1;
    if (standard == OpcUaDataType.Double.getTypeId()
        || standard == OpcUaDataType.Float.getTypeId()) {
      return of(Kind.NUMBER);
    }
    TypeModel types = session.types().withTypes(List.of(signal.type()));
    Predicate<OpcUaDataType> is = builtIn -> types.isSubtype(signal.type(), TypeIds.of(builtIn));
    Map<Long, String> labels = signal.labels().names();
    if (types.isSubtype(signal.type(), TypeIds.ENUMERATION)) {
      return new Meaning(Kind.ENUMERATION, labels);
    } else if (is.test(OpcUaDataType.Boolean)) {
      return new Meaning(Kind.BOOLEAN, labels);
    } else if (is.test(OpcUaDataType.String) || is.test(OpcUaDataType.LocalizedText)) {
      return of(Kind.TEXT);
    } else if (types.isSubtype(signal.type(), TypeIds.NUMBER)
        && !signal.type().equals(TypeIds.DECIMAL)) {

      return new Meaning(labels.isEmpty() ? Kind.NUMBER : Kind.ENUMERATION, labels);
    }
    Object value = session.read(List.of(Requests.value(signal.node()))).get(0).value().value();
    if (value instanceof String || value instanceof LocalizedText) {
      return of(Kind.TEXT);
    }
    return of(
        value instanceof Boolean
            ? Kind.BOOLEAN
            : value == null || value instanceof Number ? Kind.NUMBER : Kind.OTHER);
  }

  private static Meaning of(Kind kind) {
    return new Meaning(kind, Map.of());
  }
}
