package io.github.opcuamcp.recorder.internal.capture;

import static java.util.Objects.requireNonNullElse;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.platform.history.Meaning;
import io.github.opcuamcp.core.internal.platform.model.Place;
import io.github.opcuamcp.core.internal.platform.variable.Labels;
import io.github.opcuamcp.core.internal.platform.variable.VariableInfo;
import io.github.opcuamcp.core.internal.platform.variable.Variables;
import io.github.opcuamcp.core.session.Browsed;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.settings.Glob;
import io.github.opcuamcp.core.value.Statuses;
import io.github.opcuamcp.recorder.internal.plan.Target;
import io.github.opcuamcp.recorder.internal.store.Facts;
import io.github.opcuamcp.recorder.internal.store.Series;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;

/** Finds the nodes that targets mean on one session, a level at a request. */
public final class Lookup {
  private static final int MAX_NODES = 100_000;

  /** A node to record. Its key has the namespace URI. */
  public record Found(Series.Key key, NodeId node, Target target, List<NodeAddress> above) {}

  /** A node with what a reader needs to know of it. */
  record Described(Found found, Facts facts, Labels labels) {}

  private record Branch(NodeId node, String path, List<NodeAddress> above) {}

  private final UaSession session;
  private final List<String> problems = new ArrayList<>();

  public Lookup(UaSession session) {
    this.session = session;
  }

  /** What could not be found, and why. */
  public List<String> problems() {
    return List.copyOf(problems);
  }

  /** Each node once. An entry that names it beats one that finds it, and comes first. */
  public List<Found> find(List<Target> targets) {
    Map<Series.Key, Found> found = new LinkedHashMap<>();
    List<Found> named = new ArrayList<>();
    for (Target target : targets) {
      session
          .find(target.node())
          .ifPresentOrElse(
              node -> named.add(found(node, target, List.of())),
              () ->
                  problems.add(
                      target.node()
                          + " is not recorded: the server has no such namespace. GetConnectionStatus lists those that it has."));
    }
    Iterator<DataValue> classes =
        session
            .read(
                named.stream()
                    .map(each -> Requests.attribute(each.node(), AttributeId.NodeClass))
                    .toList())
            .iterator();
    List<Found> roots = new ArrayList<>();
    for (Found each : named) {
      DataValue read = classes.next();
      Object nodeClass = read.value().value();
      if (Statuses.name(read.statusCode()).startsWith("BadNodeId")) {
        problems.add(
            each.target().node()
                + " is not recorded: "
                + Statuses.name(read.statusCode())
                + ". Look its id up with FindNodes.");
      } else if (each.target().kind() == Target.Kind.BELOW) {
        roots.add(each);
      } else if (!each.key().events()
          && nodeClass != null
          && nodeClass != NodeClass.Variable
          && !nodeClass.equals(NodeClass.Variable.getValue())) {
        problems.add(
            each.target().node()
                + " is not recorded: it is no variable. Use below for the variables under it.");
      } else {
        found.putIfAbsent(each.key(), each);
      }
    }
    for (Found root : roots) {
      below(root)
          .forEach(
              each ->
                  found.merge(
                      each.key(),
                      each,
                      (first, again) ->
                          new Found(
                              first.key(),
                              first.node(),
                              first.target(),
                              Stream.concat(first.above().stream(), again.above().stream())
                                  .distinct()
                                  .toList())));
    }
    return List.copyOf(found.values());
  }

  private Found found(NodeId node, Target target, List<NodeAddress> above) {
    return new Found(
        new Series.Key(session.namespaces().portable(node), target.kind() == Target.Kind.EVENTS),
        node,
        target,
        above);
  }

  private List<Found> below(Found root) {
    var match = new Glob(root.target().match());
    List<Found> found = new ArrayList<>();
    Set<NodeId> seen = new HashSet<>(List.of(root.node(), NodeIds.Server));
    List<Branch> level = List.of(new Branch(root.node(), "", List.of(root.key().node())));
    boolean complete = true;
    while (!level.isEmpty() && seen.size() < MAX_NODES) {
      Iterator<Browsed> results =
          session
              .browse(
                  level.stream()
                      .map(
                          branch -> Requests.forward(branch.node(), NodeIds.HierarchicalReferences))
                      .toList(),
                  MAX_NODES)
              .iterator();
      List<Branch> next = new ArrayList<>();
      for (Branch branch : level) {
        Browsed result = results.next();
        complete &= result.complete();
        List<Place> children =
            Place.start(branch.node(), NodeId.NULL_VALUE).children(result, session.namespaces());
        // An alarm's insides would use up the items, and an events entry tells more.
        if (!branch.path().isEmpty() && Place.areThoseOfACondition(children)) {
          continue;
        }
        for (Place child : children) {
          boolean variable = child.nodeClass() == NodeClass.Variable;
          if ((!variable && child.nodeClass() != NodeClass.Object)
              || child.isProperty()
              || !seen.add(child.id())) {
            continue;
          }
          String name = requireNonNullElse(child.name().name(), "");
          // A structure or an array is one item, so its members are not recorded again.
          if (variable && (match.matches(name) || match.matches(branch.path() + name))) {
            found.add(found(child.id(), root.target(), branch.above()));
          } else {
            next.add(
                new Branch(
                    child.id(),
                    branch.path() + name + ".",
                    Stream.concat(
                            branch.above().stream(),
                            Stream.of(session.namespaces().portable(child.id())))
                        .toList()));
          }
        }
      }
      level = next;
    }
    if (!complete || !level.isEmpty()) {
      problems.add(
          "Not every node below "
              + root.target().node()
              + " could be browsed, so variables may be missing. Name a node further down.");
    } else if (found.isEmpty()) {
      problems.add(
          "No variable below "
              + root.target().node()
              + " matches "
              + match
              + ". BrowseAll shows what is there.");
    }
    return found;
  }

  List<Described> describe(List<Found> nodes) {
    var variables = new Variables(session);
    List<VariableInfo> infos =
        variables.read(variables.locate(nodes.stream().map(Found::node).toList()));
    Labels.prefetch(session, infos);
    Iterator<DataValue> attributes =
        session
            .read(
                nodes.stream()
                    .flatMap(
                        each ->
                            Stream.of(AttributeId.DisplayName, AttributeId.ValueRank)
                                .map(id -> Requests.attribute(each.node(), id)))
                    .toList())
            .iterator();
    List<Described> described = new ArrayList<>();
    for (int i = 0; i < nodes.size(); i++) {
      Found found = nodes.get(i);
      VariableInfo info = infos.get(i);
      String name =
          attributes.next().value().value() instanceof LocalizedText text
                  && text.text() != null
                  && !text.text().isBlank()
              ? text.text()
              : found.key().node().toString();
      int rank = attributes.next().value().value() instanceof Integer given ? given : -1;
      Labels labels = Labels.of(session, info);
      Meaning.Kind kind =
          found.key().events()
              ? Meaning.Kind.OTHER
              : Meaning.of(session, found.node(), info.typeOrAny(), rank, labels.names()).kind();
      Map<String, String> names = new LinkedHashMap<>();
      labels.names().forEach((number, label) -> names.put(number.toString(), label));
      described.add(
          new Described(
              found,
              new Facts(
                  name,
                  info.unit(session.values()),
                  info.typeOrAny(),
                  rank,
                  kind,
                  names,
                  found.above(),
                  0,
                  Optional.empty()),
              labels));
    }
    return described;
  }
}
