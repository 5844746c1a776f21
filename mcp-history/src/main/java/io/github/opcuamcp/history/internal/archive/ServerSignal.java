package io.github.opcuamcp.history.internal.archive;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.platform.history.Configuration;
import io.github.opcuamcp.core.internal.platform.history.Meaning;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.internal.platform.variable.Labelled;
import io.github.opcuamcp.core.internal.platform.variable.Labels;
import io.github.opcuamcp.core.internal.platform.variable.VariableInfo;
import io.github.opcuamcp.core.internal.platform.variable.Variables;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import io.github.opcuamcp.core.value.ValueCodec;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;
import org.jspecify.annotations.Nullable;

/**
 * A variable whose history its server keeps.
 *
 * @param history what its own AccessLevel and Historizing say
 */
public record ServerSignal(
    UaSession session,
    NodeAddress address,
    NodeId node,
    String name,
    NodeAddress type,
    int valueRank,
    Capabilities.Support history,
    Optional<String> unit,
    Labels labels)
    implements Signal {
  static final int HISTORY_READ = 4;
  private static final List<AttributeId> ATTRIBUTES =
      List.of(
          AttributeId.NodeClass,
          AttributeId.DisplayName,
          AttributeId.ValueRank,
          AttributeId.AccessLevel,
          AttributeId.Historizing);

  /** Looks the variable up, and fails if the node is unknown or of another class. */
  public static ServerSignal of(UaSession session, NodeAddress address, String argument) {
    return ofAll(session, List.of(address), argument).get(0).get();
  }

  /** As {@link #of}, in a few requests for all. Each fails on its own, when it is asked for. */
  static List<Supplier<ServerSignal>> ofAll(
      UaSession session, List<NodeAddress> addresses, String argument) {
    List<Optional<NodeId>> nodes = addresses.stream().map(session::find).toList();
    List<VariableInfo> located =
        new Variables(session).locate(nodes.stream().flatMap(Optional::stream).toList());
    List<DataValue> results =
        session.read(
            located.stream()
                .flatMap(
                    info ->
                        Stream.concat(
                            ATTRIBUTES.stream().map(id -> Requests.attribute(info.node(), id)),
                            info.items().stream()))
                .toList());
    List<Supplier<ServerSignal>> signals = new ArrayList<>();
    Iterator<VariableInfo> infos = located.iterator();
    int at = 0;
    for (NodeAddress address : addresses) {
      if (nodes.get(signals.size()).isEmpty()) {
        signals.add(
            () -> {
              var unused = session.resolve(address, argument);
              return of(session, address, argument);
            });
      } else {
        VariableInfo info = infos.next();
        List<DataValue> own = results.subList(at, at + ATTRIBUTES.size() + info.items().size());
        at += own.size();
        signals.add(() -> of(session, address, info, own, argument));
      }
    }
    return signals;
  }

  private static ServerSignal of(
      UaSession session,
      NodeAddress address,
      VariableInfo located,
      List<DataValue> results,
      String argument) {
    NodeId node = located.node();
    var variables = new Variables(session);
    Function<AttributeId, @Nullable Object> attribute =
        id -> results.get(ATTRIBUTES.indexOf(id)).value().value();
    StatusCode status = results.get(0).statusCode();
    if (Statuses.name(status).startsWith("BadNodeId")) {
      throw Statuses.failure("Reading the history of " + Json.excerpt(address.toString()), status);
    }
    Object nodeClass = attribute.apply(AttributeId.NodeClass);
    if (nodeClass != null
        && nodeClass != NodeClass.Variable
        && !nodeClass.equals(NodeClass.Variable.getValue())) {
      throw ToolException.invalidArgument(
              argument, "must be a variable; " + Json.excerpt(address.toString()) + " is not one")
          .withHint(
              "BrowseAll lists the variables below it, and read_event_history reads an object's events.");
    }
    VariableInfo info =
        variables.update(located, results.subList(ATTRIBUTES.size(), results.size()));
    Object level = attribute.apply(AttributeId.AccessLevel);
    boolean kept =
        (level instanceof Number bits && (bits.intValue() & HISTORY_READ) != 0)
            || Boolean.TRUE.equals(attribute.apply(AttributeId.Historizing));
    return new ServerSignal(
        session,
        address,
        node,
        attribute.apply(AttributeId.DisplayName) instanceof LocalizedText text
                && text.text() != null
                && !text.text().isBlank()
            ? text.text()
            : address.toString(),
        info.typeOrAny(),
        attribute.apply(AttributeId.ValueRank) instanceof Integer rank ? rank : -1,
        kept
            ? Capabilities.Support.SUPPORTED
            : level instanceof Number
                ? Capabilities.Support.NOT_SUPPORTED
                : Capabilities.Support.UNKNOWN,
        info.unit(session.values()),
        Labels.of(session, info));
  }

  private boolean historized() {
    return history != Capabilities.Support.NOT_SUPPORTED;
  }

  @Override
  public Meaning meaning() {
    return Meaning.of(session, node, type, valueRank, labels.names());
  }

  @Override
  public Configuration configuration() {
    return Children.configuration(this);
  }

  @Override
  public Optional<String> label(Variant value) {
    return Labelled.of(session, labels, value).label();
  }

  @Override
  public ServerSamples samples() {
    return new ServerSamples(this);
  }

  @Override
  public ValueCodec values() {
    return session.values();
  }

  /** The error for a HistoryRead that the server answered with a Bad status. */
  public ToolException failure(StatusCode status) {
    ToolException failure =
        Statuses.failure("Reading the history of " + Json.excerpt(address.toString()), status);
    String symbol = Statuses.name(status);
    if (historized() && !symbol.equals("BadHistoryOperationUnsupported")) {
      return failure;
    }
    return new ToolException(
            ErrorKind.SERVICE,
            "The node "
                + Json.excerpt(address.toString())
                + " exists, but the server gives no history of it ("
                + symbol
                + ")."
                + (historized() ? "" : " Its AccessLevel lacks HistoryRead."))
        .withStatusCode(symbol)
        .withHint(Histories.HOW_TO_RECORD);
  }

  /** What to tell when neither a range nor the time before it held a sample. */
  String emptyNote() {
    return historized()
        ? "The range holds no samples. Try a wider one; get_server_status shows whether the server's clock differs."
        : "The server sent no samples, and the node's AccessLevel lacks HistoryRead, so it probably keeps no history. "
            + Histories.HOW_TO_RECORD;
  }
}
