package io.github.opcuamcp.core.internal.space.variable;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.types.TypeIds;
import io.github.opcuamcp.core.value.Statuses;
import io.github.opcuamcp.core.value.ValueCodec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.structured.EUInformation;
import org.eclipse.milo.opcua.stack.core.types.structured.Range;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadValueId;
import org.jspecify.annotations.Nullable;

/**
 * What a node says about its values, as last read.
 *
 * @param browsed the result of looking for its properties
 * @param places those of its properties that give a value its meaning, by name
 * @param properties their values; empty until they are read
 */
public record VariableInfo(
    NodeId node,
    StatusCode browsed,
    Map<String, NodeId> places,
    Optional<NodeAddress> type,
    Optional<Map<String, DataValue>> properties) {
  private static final NodeAddress NULL_ID = NodeAddress.standard(0);

  public static final String UNIT = "EngineeringUnits";
  public static final String RANGE = "EURange";

  /** OPC 10000-3, 5.6.2 and 5.8.3, and OPC 10000-8, 5.3. */
  public static final Set<String> PROPERTIES =
      Set.of(
          UNIT, RANGE, "EnumStrings", "EnumValues", "TrueState", "FalseState", "OptionSetValues");

  /** What to read for {@link Variables#update}: the DataType, then the properties. */
  public List<ReadValueId> items() {
    List<ReadValueId> items = new ArrayList<>(places.size() + 1);
    items.add(Requests.attribute(node, AttributeId.DataType));
    places.values().forEach(place -> items.add(Requests.value(place)));
    return items;
  }

  /** The results are those of the properties alone. */
  public VariableInfo with(Optional<NodeAddress> declared, List<DataValue> results) {
    Map<String, DataValue> values = new HashMap<>();
    Iterator<DataValue> each = results.iterator();
    places.keySet().forEach(name -> values.put(name, each.next()));
    return new VariableInfo(node, browsed, places, declared, Optional.of(values));
  }

  public NodeAddress typeOrAny() {
    NodeAddress declared = type.orElse(NULL_ID);
    return declared.equals(NULL_ID) ? TypeIds.BASE_DATA_TYPE : declared;
  }

  /** Null if the property is missing or Bad. */
  @Nullable Object value(String property) {
    DataValue read = properties.isPresent() ? properties.get().get(property) : null;
    return read == null || read.statusCode().isBad() ? null : read.value().value();
  }

  public Optional<String> unit(ValueCodec codec) {
    Object value = value(UNIT);
    // Some gateways give the unit as a bare text.
    return (value instanceof String text
            ? Optional.of(text)
            : value instanceof LocalizedText text
                ? Optional.ofNullable(text.text())
                : codec
                    .standardStructure(value, EUInformation.class)
                    .map(unit -> unit.getDisplayName().text()))
        .filter(text -> !text.isEmpty());
  }

  public Optional<Range> range(ValueCodec codec) {
    return codec.standardStructure(value(RANGE), Range.class);
  }

  /** The EURange for a check, which fails rather than overlook one. */
  public Optional<Range> certainRange(ValueCodec codec) {
    DataValue read = properties.orElseThrow().get(RANGE);
    if (!browsed.isGood() && browsed.value() != StatusCodes.Bad_NodeIdUnknown) {
      throw Statuses.failure("Browsing for the node's EURange", browsed);
    } else if (read != null && read.statusCode().isBad()) {
      throw Statuses.failure("Reading the EURange that the value must keep to", read.statusCode());
    } else if (value(RANGE) != null && range(codec).isEmpty()) {
      throw new ToolException(
              ErrorKind.SERVICE,
              "The node's EURange is no Range structure, so the value cannot be checked against it. Nothing was sent.")
          .withHint("Have the property corrected or removed on the server.");
    }
    // Many servers leave an unused EURange at 0 to 0.
    return range(codec).filter(range -> range.getLow() != 0 || range.getHigh() != 0);
  }
}
