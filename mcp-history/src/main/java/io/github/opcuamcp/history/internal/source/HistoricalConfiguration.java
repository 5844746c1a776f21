package io.github.opcuamcp.history.internal.source;

import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.signal.Configuration;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.jspecify.annotations.Nullable;

/** A variable's HA Configuration. {@code stepped} is empty if it does not say. */
record HistoricalConfiguration(Optional<Boolean> stepped, Configuration configuration) {
  private static final String ROOT = "HA Configuration";
  private static final String AGGREGATES = "AggregateConfiguration";

  /** What the variable publishes, and the defaults of OPC 10000-13 for the rest. */
  static HistoricalConfiguration of(ServerSignal signal) {
    List<@Nullable Object> values =
        values(
            signal,
            List.of(
                List.of(ROOT, "Stepped"),
                List.of(ROOT, AGGREGATES, "TreatUncertainAsBad"),
                List.of(ROOT, AGGREGATES, "PercentDataBad"),
                List.of(ROOT, AGGREGATES, "PercentDataGood"),
                List.of(ROOT, AGGREGATES, "UseSlopedExtrapolation")));
    int bad = values.get(2) instanceof Number percent ? percent.intValue() : 100;
    int good = values.get(3) instanceof Number percent ? percent.intValue() : 100;
    // Servers that never fill these in leave zeros, which OPC 10000-13 does not allow together.
    boolean valid = bad <= 100 && good <= 100 && bad + good >= 100;
    return new HistoricalConfiguration(
        Optional.ofNullable(values.get(0))
            .filter(Boolean.class::isInstance)
            .map(Boolean.class::cast),
        new Configuration(
            Boolean.TRUE.equals(values.get(0)),
            !Boolean.FALSE.equals(values.get(1)),
            valid ? bad : 100,
            valid ? good : 100,
            Boolean.TRUE.equals(values.get(4))));
  }

  /** The value at each path of names in namespace 0; null where there is none. */
  private static List<@Nullable Object> values(ServerSignal signal, List<List<String>> paths) {
    UaSession session = signal.session();
    List<@Nullable Object> values = new ArrayList<>(Collections.nCopies(paths.size(), null));
    List<Optional<NodeId>> nodes;
    try {
      nodes =
          session
              .translate(
                  paths.stream()
                      .map(
                          path ->
                              Requests.path(
                                  signal.node(),
                                  path.stream()
                                      .map(name -> new QualifiedName(0, name))
                                      .toArray(QualifiedName[]::new)))
                      .toList())
              .stream()
              .map(
                  result ->
                      Requests.listOf(result.getTargets()).stream()
                          .findFirst()
                          .flatMap(target -> session.namespaces().resolve(target.getTargetId())))
              .toList();
    } catch (ToolException e) {
      if (e.is(ErrorKind.SERVICE)) {
        return values;
      }
      throw e;
    }
    Iterator<DataValue> results =
        session
            .read(nodes.stream().flatMap(Optional::stream).map(Requests::value).toList())
            .iterator();
    for (int i = 0; i < nodes.size(); i++) {
      if (nodes.get(i).isPresent()) {
        DataValue result = results.next();
        values.set(i, result.statusCode().isBad() ? null : result.value().value());
      }
    }
    return values;
  }
}
