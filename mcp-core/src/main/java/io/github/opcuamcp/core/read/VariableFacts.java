package io.github.opcuamcp.core.read;

import com.google.common.base.Strings;
import io.github.opcuamcp.core.internal.platform.variable.VariableInfo;
import io.github.opcuamcp.core.internal.platform.variable.Variables;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.value.Statuses;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.structured.EUInformation;
import org.eclipse.milo.opcua.stack.core.types.structured.Range;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadValueId;

/**
 * Where a variable keeps its unit and range. The places are remembered for the session; their
 * values are read each time, since an operator can rescale a signal.
 */
public record VariableFacts(Optional<NodeId> unitNode, Optional<NodeId> rangeNode) {
  /** A variable's EURange. */
  public record Span(double low, double high) {}

  /** A variable's unit and range, where it publishes them. */
  public record Scale(Optional<String> unit, Optional<Span> range) {}

  /** From memory, or else with one request. */
  public static VariableFacts of(UaSession session, NodeId variable) {
    return of(new Variables(session).locate(List.of(variable)).get(0));
  }

  /** Always asks the server, and fails rather than overlook a range. */
  public static VariableFacts lookUp(UaSession session, NodeId variable) {
    VariableInfo info = new Variables(session).locateAfresh(List.of(variable)).get(0);
    if (!info.browsed().isGood() && info.browsed().value() != StatusCodes.Bad_NodeIdUnknown) {
      throw Statuses.failure("Browsing for the node's EURange", info.browsed());
    }
    return of(info);
  }

  private static VariableFacts of(VariableInfo info) {
    return new VariableFacts(
        Optional.ofNullable(info.places().get(VariableInfo.UNIT)),
        Optional.ofNullable(info.places().get(VariableInfo.RANGE)));
  }

  /** What to read for {@link #scale}; it can share a request with other items. */
  public List<ReadValueId> items() {
    List<ReadValueId> items = new ArrayList<>(2);
    unitNode.map(Requests::value).ifPresent(items::add);
    rangeNode.map(Requests::value).ifPresent(items::add);
    return items;
  }

  /** Interprets the results of {@link #items}. */
  public Scale scale(UaSession session, List<DataValue> results) {
    Iterator<DataValue> each = results.iterator();
    return new Scale(
        unitNode
            .flatMap(unused -> good(session, each.next(), EUInformation.class))
            .map(unit -> Strings.emptyToNull(unit.getDisplayName().text())),
        rangeNode
            .flatMap(unused -> good(session, each.next(), Range.class))
            .map(range -> new Span(range.getLow(), range.getHigh())));
  }

  private static <T> Optional<T> good(UaSession session, DataValue result, Class<T> type) {
    return result.statusCode().isBad()
        ? Optional.empty()
        : session.values().standardStructure(result.value().value(), type);
  }
}
