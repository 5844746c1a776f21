package io.github.opcuamcp.history.internal.archive;

import static java.util.Objects.requireNonNullElse;

import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.types.DataType;
import io.github.opcuamcp.core.types.Definition;
import io.github.opcuamcp.core.types.TypeIds;
import io.github.opcuamcp.core.types.TypeModel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.eclipse.milo.opcua.stack.core.OpcUaDataType;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.structured.EnumValueType;
import org.jspecify.annotations.Nullable;

/**
 * Whether a variable holds measurements or states.
 *
 * @param labels the names of an enumeration's or a multi-state variable's values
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
    if (types.isSubtype(signal.type(), TypeIds.ENUMERATION)) {
      Map<Long, String> labels = new HashMap<>();
      if (types.find(signal.type()).map(DataType::definition).orElse(null)
          instanceof Definition.Enumeration items) {
        items.items().forEach(item -> labels.put(item.value(), item.name()));
      }
      return new Meaning(Kind.ENUMERATION, labels);
    } else if (is.test(OpcUaDataType.Boolean)) {
      return of(Kind.BOOLEAN);
    } else if (is.test(OpcUaDataType.String) || is.test(OpcUaDataType.LocalizedText)) {
      return of(Kind.TEXT);
    } else if (types.isSubtype(signal.type(), TypeIds.NUMBER)
        && !signal.type().equals(TypeIds.DECIMAL)) {
      Map<Long, String> labels = stateNames(signal);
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

  /**
   * The properties of MultiStateDiscreteType and MultiStateValueDiscreteType (OPC 10000-8, 5.3.3).
   */
  private static Map<Long, String> stateNames(Signal signal) {
    Map<Long, String> labels = new HashMap<>();
    List<@Nullable Object> values =
        Children.values(signal, List.of(List.of("EnumStrings"), List.of("EnumValues")));
    if (values.get(0) instanceof LocalizedText[] names) {
      for (int i = 0; i < names.length; i++) {
        labels.put((long) i, requireNonNullElse(names[i].text(), ""));
      }
    } else if (values.get(1) instanceof Object[] items) {
      for (Object item : items) {
        signal
            .session()
            .values()
            .standardStructure(item, EnumValueType.class)
            .ifPresent(
                state ->
                    labels.put(
                        state.getValue(), requireNonNullElse(state.getDisplayName().text(), "")));
      }
    }
    return labels;
  }

  /** The name of a state, if it has one. */
  public Optional<String> label(@Nullable Object value) {
    return value instanceof Number number
        ? Optional.ofNullable(labels.get(number.longValue())).filter(name -> !name.isEmpty())
        : Optional.empty();
  }
}
