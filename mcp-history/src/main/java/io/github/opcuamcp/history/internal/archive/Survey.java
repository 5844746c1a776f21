package io.github.opcuamcp.history.internal.archive;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.platform.history.HistorySource;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.internal.platform.history.SignalRef;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.session.Browsed;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;
import org.eclipse.milo.opcua.stack.core.types.structured.ReferenceDescription;

/** Finds many signals at once, each in the source that keeps it. */
public final class Survey {
  public static final int MOST_SIGNALS = 2000;
  private static final int MOST_NODES = 50_000;

  /** A signal that was found, and the server that the caller named for it. */
  public record Found(SignalRef ref, Signal signal) {}

  private final Histories histories;
  private final Origin origin;
  private final ToolCall call;
  private final List<Found> found = new ArrayList<>();
  private final Map<SignalRef, ToolException> failed = new LinkedHashMap<>();
  private int unkept;

  public Survey(Histories histories, Origin origin, ToolCall call) {
    this.histories = histories;
    this.origin = origin;
    this.call = call;
  }

  public List<Found> found() {
    return found;
  }

  public Map<SignalRef, ToolException> failed() {
    return failed;
  }

  /** Variables below the node of which no source has a history. */
  public int unkept() {
    return unkept;
  }

  public void add(List<SignalRef> variables) {
    variables.stream()
        .distinct()
        .collect(Collectors.groupingBy(SignalRef::server, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (server, refs) -> {
              Optional<Archive> archive;
              try {
                archive =
                    archive(server, recorder().isPresent() && recorded(refs.get(0)).isPresent());
              } catch (ToolException e) {
                refs.forEach(
                    ref ->
                        recorded(ref)
                            .ifPresentOrElse(
                                signal -> found.add(new Found(ref, signal)), () -> fail(ref, e)));
                return;
              }
              if (archive.isEmpty()) {
                refs.forEach(this::addRecorded);
                return;
              }
              Iterator<Supplier<ServerSignal>> signals =
                  ServerSignal.ofAll(
                          archive.get().session(),
                          refs.stream().map(SignalRef::node).toList(),
                          "signals")
                      .iterator();
              for (SignalRef ref : refs) {
                try {
                  ServerSignal signal = signals.next().get();
                  found.add(
                      new Found(
                          ref,
                          signal.history() == Capabilities.Support.SUPPORTED
                              ? signal
                              : recorded(ref).orElseGet(() -> archive.get().kept(signal))));
                } catch (ToolException e) {
                  recorded(ref)
                      .ifPresentOrElse(
                          signal -> found.add(new Found(ref, signal)), () -> fail(ref, e));
                }
              }
            });
  }

  public void addBelow(SignalRef top) {
    List<SignalRef> recorded = recordedBelow(top);
    Optional<Archive> archive = archive(top.server(), !recorded.isEmpty());
    if (archive.isPresent()) {
      UaSession session = archive.get().session();
      List<ServerSignal> all = new ArrayList<>();
      List<NodeAddress> nodes = variablesBelow(session, top.node());
      Iterator<NodeAddress> node = nodes.iterator();
      for (Supplier<ServerSignal> signal : ServerSignal.ofAll(session, nodes, "below")) {
        var ref = new SignalRef(top.server(), node.next());
        try {
          all.add(signal.get());
        } catch (ToolException e) {
          fail(ref, e);
        }
      }
      List<ServerSignal> kept =
          all.stream()
              .filter(signal -> signal.history() == Capabilities.Support.SUPPORTED)
              .toList();
      // Some historians mark no variable, and answer for each all the same.
      if (kept.isEmpty()
          && recorded.isEmpty()
          && archive.get().probe().raw() == Capabilities.Support.SUPPORTED) {
        kept = all;
      }
      kept.forEach(
          signal -> found.add(new Found(new SignalRef(top.server(), signal.address()), signal)));
      Set<NodeId> covered =
          kept.stream().map(ServerSignal::node).collect(Collectors.toCollection(HashSet::new));
      recorded =
          recorded.stream()
              .filter(ref -> session.find(ref.node()).map(covered::add).orElse(true))
              .toList();
      unkept = (int) all.stream().filter(signal -> !covered.contains(signal.node())).count();
    }
    if (found.size() + recorded.size() > MOST_SIGNALS) {
      throw tooMany(
          (found.size() + recorded.size())
              + " variables with a history lie below this node, and the limit is "
              + MOST_SIGNALS
              + ".");
    }
    recorded.forEach(this::addRecorded);
    if (found.isEmpty() && failed.isEmpty()) {
      throw new ToolException(
              ErrorKind.CAPABILITY_NOT_SUPPORTED,
              "No variable below "
                  + Json.excerpt(top.node().toString())
                  + " has a history"
                  + (unkept > 0 ? ", of " + unkept + " there." : "."))
          .withHint(Histories.HOW_TO_RECORD);
    }
  }

  private Optional<HistorySource> recorder() {
    return origin == Origin.RECORDER
        ? Optional.of(histories.requireRecorder())
        : histories.recorder().filter(unused -> origin == Origin.AUTO);
  }

  private List<SignalRef> recordedBelow(SignalRef top) {
    try {
      return recorder().map(source -> source.below(top, call)).orElse(List.of());
    } catch (ToolException e) {
      if (origin == Origin.RECORDER) {
        throw e;
      } else if (!e.is(ErrorKind.INVALID_ARGUMENT)) {
        fail(top, e);
      }
      return List.of();
    }
  }

  private Optional<Signal> recorded(SignalRef ref) {
    try {
      return recorder().map(source -> source.describe(ref, "signals", call));
    } catch (ToolException e) {
      return Optional.empty();
    }
  }

  private void addRecorded(SignalRef ref) {
    try {
      found.add(new Found(ref, histories.describe(ref, Origin.RECORDER, "signals", call)));
    } catch (ToolException e) {
      fail(ref, e);
    }
  }

  private void fail(SignalRef ref, ToolException failure) {
    if (failure.is(ErrorKind.CANCELLED) || failure.is(ErrorKind.DENIED)) {
      throw failure;
    }
    failed.put(ref, failure);
  }

  /** Empty if the server is not to be asked, or is off and has a recording to stand in. */
  private Optional<Archive> archive(Optional<String> server, boolean hasRecording) {
    boolean absent =
        origin == Origin.RECORDER
            || (hasRecording
                && Histories.briefly(
                        call,
                        within ->
                            histories
                                .server()
                                .open(server, within)
                                .session()
                                .read(List.of(Requests.value(NodeIds.Server_NamespaceArray))))
                    .isEmpty());
    return absent ? Optional.empty() : Optional.of(histories.server().open(server, call));
  }

  /**
   * A level to a request. Properties and a history's configuration describe signals, and are none.
   */
  private static List<NodeAddress> variablesBelow(UaSession session, NodeAddress top) {
    NodeId start = session.resolve(top, "below");
    DataValue kind = session.read(List.of(Requests.attribute(start, AttributeId.NodeClass))).get(0);
    if (Statuses.name(kind.statusCode()).startsWith("BadNodeId")) {
      throw Statuses.failure("Browsing " + Json.excerpt(top.toString()), kind.statusCode());
    }
    List<NodeAddress> variables = new ArrayList<>();
    if (kind.value().value() == NodeClass.Variable
        || Objects.equals(kind.value().value(), NodeClass.Variable.getValue())) {
      variables.add(top);
    }
    Set<NodeId> seen = new HashSet<>(List.of(start, NodeIds.Server));
    for (List<NodeId> level = List.of(start); !level.isEmpty(); ) {
      List<NodeId> next = new ArrayList<>();
      for (Browsed result :
          session.browse(
              level.stream()
                  .map(node -> Requests.forward(node, NodeIds.HierarchicalReferences))
                  .toList(),
              MOST_NODES)) {
        for (ReferenceDescription child : result.references()) {
          boolean variable = child.getNodeClass() == NodeClass.Variable;
          if ((variable || child.getNodeClass() == NodeClass.Object)
              && !child.getReferenceTypeId().equals(NodeIds.HasProperty)
              && !child.getReferenceTypeId().equals(NodeIds.HasHistoricalConfiguration)) {
            session
                .namespaces()
                .resolve(child.getNodeId())
                .filter(seen::add)
                .ifPresent(
                    node -> {
                      next.add(node);
                      if (variable) {
                        variables.add(NodeAddress.of(node));
                      }
                    });
          }
        }
      }
      if (seen.size() > MOST_NODES) {
        throw tooMany("More than " + MOST_NODES + " nodes lie below this node.");
      }
      level = next;
    }
    return variables;
  }

  private static ToolException tooMany(String message) {
    return ToolException.limitExceeded(
        message, "Give one machine's node as below, or list signals.");
  }
}
