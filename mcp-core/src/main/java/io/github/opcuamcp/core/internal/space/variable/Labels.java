package io.github.opcuamcp.core.internal.space.variable;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.types.DataType;
import io.github.opcuamcp.core.types.Definition;
import io.github.opcuamcp.core.types.TypeIds;
import io.github.opcuamcp.core.types.TypeModel;
import io.github.opcuamcp.core.value.StructValue;
import io.github.opcuamcp.core.value.ValueCodec;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.structured.EnumValueType;
import org.jspecify.annotations.Nullable;

/**
 * Puts one variable's values into words, from wherever the server keeps them: its own properties,
 * its DataType's definition, or that type's properties.
 */
public final class Labels {
  private static final Labels NONE = new Labels(Map.of(), Map.of(), value -> Optional.empty());

  private final Map<Long, String> names;
  private final Map<Long, String> bits;
  private final Function<Object, Optional<String>> time;

  private Labels(
      Map<Long, String> names, Map<Long, String> bits, Function<Object, Optional<String>> time) {
    this.names = names;
    this.bits = bits;
    this.time = time;
  }

  /** Fetches at once what {@link #of} would fetch for each. */
  public static void prefetch(UaSession session, List<VariableInfo> infos) {
    List<NodeAddress> types =
        infos.stream()
            .map(VariableInfo::typeOrAny)
            .filter(type -> !isBuiltIn(type))
            .distinct()
            .toList();
    if (!types.isEmpty()) {
      TypeModel model = session.types().withTypes(types);
      new Variables(session)
          .describe(
              types.stream()
                  .flatMap(type -> namedByProperty(session, model, type).stream())
                  .toList());
    }
  }

  private static boolean isBuiltIn(NodeAddress type) {
    long number = type.standardNumber();
    return number >= 0 && number <= 29;
  }

  /** PLCs have enumerations of any integer type, whose names only a property of the type has. */
  private static Optional<NodeId> namedByProperty(
      UaSession session, TypeModel model, NodeAddress type) {
    return session
        .namespaces()
        .resolve(type)
        .filter(
            unused ->
                !type.isStandard()
                    && (model.isSubtype(type, TypeIds.INTEGER)
                        || model.isSubtype(type, TypeIds.UINTEGER))
                    && model.find(type).map(DataType::definition).orElse(null)
                        instanceof Definition.Simple);
  }

  public static Labels of(UaSession session, VariableInfo info) {
    NodeAddress type = info.typeOrAny();
    if (isBuiltIn(type) && info.places().isEmpty()) {
      return NONE;
    }
    Labels typed = of(session, type);
    Map<Long, String> own = names(session.values(), info);
    Map<Long, String> ownBits = listed(session.values(), info.value("OptionSetValues"));
    return new Labels(
        own.isEmpty() ? typed.names : own, ownBits.isEmpty() ? typed.bits : ownBits, typed.time);
  }

  /** For a value that has only a DataType, such as a method's argument. */
  public static Labels of(UaSession session, NodeAddress type) {
    return of(session, type, true);
  }

  /** From the type model alone, which a decoded structure's members have at no request. */
  static Labels ofMember(UaSession session, NodeAddress type) {
    return of(session, type, false);
  }

  private static Labels of(UaSession session, NodeAddress type, boolean mayAsk) {
    if (isBuiltIn(type)) {
      return NONE;
    }
    TypeModel model = session.types().withTypes(List.of(type));
    Map<Long, String> names = new HashMap<>();
    Map<Long, String> bits = new TreeMap<>();
    for (DataType each :
        model.lineage(type).stream().flatMap(id -> model.find(id).stream()).toList()) {
      if (each.definition() instanceof Definition.Enumeration values) {
        values.items().forEach(item -> names.putIfAbsent(item.value(), item.name()));
      } else if (each.definition() instanceof Definition.OptionSet options) {
        // Only an unsigned integer can be an option set (OPC 10000-3, 5.8.3).
        Map<Long, String> target = model.isSubtype(type, TypeIds.INTEGER) ? names : bits;
        options.bits().forEach(item -> target.putIfAbsent(item.value(), item.name()));
      }
    }
    namedByProperty(session, model, type)
        .filter(unused -> mayAsk)
        .ifPresent(
            node ->
                names.putAll(
                    names(
                        session.values(), new Variables(session).describe(List.of(node)).get(0))));
    String name = model.find(type).map(DataType::name).orElse("");
    return new Labels(names, bits, value -> PlcTimes.text(name, value));
  }

  private static Map<Long, String> names(ValueCodec codec, VariableInfo info) {
    Map<Long, String> names = listed(codec, info.value("EnumStrings"));
    names.putAll(listed(codec, info.value("EnumValues")));
    names.putAll(listed(codec, new Object[] {info.value("FalseState"), info.value("TrueState")}));
    return names;
  }

  private static Map<Long, String> listed(ValueCodec codec, @Nullable Object list) {
    Map<Long, String> names = new TreeMap<>();
    Object[] items = list instanceof Object[] array ? array : new Object[0];
    for (int i = 0; i < items.length; i++) {
      Optional<EnumValueType> state = codec.standardStructure(items[i], EnumValueType.class);
      Object name = state.<Object>map(EnumValueType::getDisplayName).orElse(items[i]);
      if ((name instanceof LocalizedText localized ? localized.text() : name) instanceof String text
          && !text.isBlank()) {
        names.put(state.map(EnumValueType::getValue).orElse((long) i), text);
      }
    }
    return names;
  }

  /** The names of the states. A Boolean's are those of 0 and 1. */
  public Map<Long, String> names() {
    return Collections.unmodifiableMap(names);
  }

  /** The label of a whole value. A Siemens DTL must be given decoded. */
  public Optional<String> label(@Nullable Object value) {
    if (value == null || equals(NONE)) {
      return Optional.empty();
    } else if (value instanceof Boolean flag) {
      return Optional.ofNullable(names.get(flag ? 1L : 0L));
    } else if (value instanceof Number number
        && number.doubleValue() == Math.rint(number.doubleValue())) {
      if (!names.isEmpty()) {
        return Optional.ofNullable(names.get(number.longValue()));
      } else if (!bits.isEmpty()) {
        return setBits(BitSet.valueOf(new long[] {number.longValue() & mask(number)}));
      }
    } else if (value instanceof StructValue options && !bits.isEmpty()) {
      return options
          .get("Value", ByteString.class)
          .flatMap(set -> setBits(BitSet.valueOf(set.bytesOrEmpty())));
    }
    return time.apply(value);
  }

  /** A negative number would otherwise seem to have bits beyond its width. */
  private static long mask(Number number) {
    return number instanceof Byte
        ? 0xFFL
        : number instanceof Short ? 0xFFFFL : number instanceof Integer ? 0xFFFF_FFFFL : -1L;
  }

  private Optional<String> setBits(BitSet set) {
    return set.stream()
        .mapToObj(bit -> bits.getOrDefault((long) bit, "bit " + bit))
        .reduce((first, second) -> first + ", " + second);
  }
}
