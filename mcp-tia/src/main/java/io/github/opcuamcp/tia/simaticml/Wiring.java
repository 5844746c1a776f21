package io.github.opcuamcp.tia.simaticml;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.stream.IntStream;

/** The parts of one LAD or FBD network, and what each pin is connected to. */
final class Wiring {
  /** A contact, coil, gate, instruction or call. A wire's end is its element in the wire. */
  static final class Part {
    final Element element;
    final int position;
    final Set<String> negatedPins = new LinkedHashSet<>();

    /** For each input pin, the end that feeds it. */
    final Map<String, Element> inputs = new LinkedHashMap<>();

    /** For each output pin, the ends that it feeds, less the open ones. */
    final Map<String, List<Element>> outputs = new LinkedHashMap<>();

    Part(Element element, int position) {
      this.element = element;
      this.position = position;
      element.children("Negated").forEach(negated -> negatedPins.add(negated.attribute("Name")));
    }

    boolean isCall() {
      return element.is("Call");
    }

    /** The element that has the name, the instance and any parameters. */
    Element callee() {
      return isCall() ? element.child("CallInfo") : element;
    }

    /** Exports older than V14 SP1 say Gate. */
    String name() {
      return callee().attribute("Name") + element.attribute("Gate");
    }
  }

  private final Map<String, Element> operands = new LinkedHashMap<>();
  private final Map<String, Part> parts = new LinkedHashMap<>();
  private final List<Element> unexplained = new ArrayList<>();
  private final Set<String> wiredOperands = new HashSet<>();
  private final List<List<Part>> forks = new ArrayList<>();

  Wiring(Element net) {
    for (Element list : net.children("Parts")) {
      for (Element element : list.children()) {
        String uid =
            element.attribute("UId").isEmpty()
                ? "#" + (parts.size() + operands.size())
                : element.attribute("UId");
        if (element.is("Access")) {
          operands.put(uid, element);
        } else if (!UidScope.isReference(element.name())) {
          parts.put(uid, new Part(element, parts.size()));
        }
      }
    }
    net.children("Wires").forEach(list -> list.children("Wire").forEach(this::connect));
  }

  /** A wire's first end is its source. */
  private void connect(Element wire) {
    // Plain loops, since a folder's cross-reference comes here for millions of wires.
    List<Element> ends = wire.children();
    List<Element> sinks = new ArrayList<>(ends.size());
    boolean resolved = !ends.isEmpty();
    for (int i = 0; i < ends.size(); i++) {
      resolved &= resolves(ends.get(i));
      if (i > 0 && !isOpen(ends.get(i))) {
        sinks.add(ends.get(i));
      }
    }
    if (!resolved) {
      unexplained.add(wire);
      return;
    }
    Element source = ends.get(0);
    boolean explained = true;
    List<Part> branches = new ArrayList<>();
    for (Element sink : sinks) {
      if (sink.is("NameCon")) {
        explained &= part(sink).inputs.putIfAbsent(sink.attribute("Name"), source) == null;
        branches.add(part(sink));
      } else {
        explained &= sink.is("IdentCon") && source.is("NameCon");
      }
    }
    if (source.is("NameCon")) {
      part(source)
          .outputs
          .computeIfAbsent(source.attribute("Name"), pin -> new ArrayList<>())
          .addAll(sinks);
    }
    if (!explained) {
      unexplained.add(wire);
    } else if (!sinks.isEmpty()) {
      for (Element end : ends) {
        if (end.is("IdentCon")) {
          wiredOperands.add(end.attribute("UId"));
        }
      }
    }
    if (branches.size() > 1) {
      forks.add(branches);
    }
  }

  private boolean resolves(Element end) {
    return !UidScope.isReference(end.name())
        || (end.is("NameCon") ? parts : operands).containsKey(end.attribute("UId"));
  }

  static boolean isOpen(Element end) {
    return end.is("OpenCon") || end.is("Openbranch");
  }

  Part part(Element nameCon) {
    return requireNonNull(parts.get(nameCon.attribute("UId")));
  }

  Element operand(Element identCon) {
    return requireNonNull(operands.get(identCon.attribute("UId")));
  }

  Collection<Part> parts() {
    return parts.values();
  }

  /** Wires that no editor draws, such as a second one into the same pin. */
  List<Element> unexplained() {
    return unexplained;
  }

  /** The parts behind each wire whose branches are not in the order of the parts. */
  List<List<Part>> reorderedBranches() {
    List<List<Part>> reordered = new ArrayList<>();
    for (List<Part> fork : forks) {
      // A box that waits for other parts comes after them, wherever the wire lists it.
      List<Part> free =
          fork.stream()
              .filter(
                  part ->
                      part.inputs.values().stream()
                              .filter(end -> !end.is("IdentCon") && !isOpen(end))
                              .limit(2)
                              .count()
                          == 1)
              .toList();
      if (IntStream.range(1, free.size())
          .anyMatch(i -> free.get(i - 1).position > free.get(i).position)) {
        reordered.add(free);
      }
    }
    return reordered;
  }

  List<Element> unwiredOperands() {
    if (wiredOperands.size() == operands.size()) {
      return List.of();
    }
    return operands.entrySet().stream()
        .filter(operand -> !wiredOperands.contains(operand.getKey()))
        .map(Map.Entry::getValue)
        .toList();
  }

  /** In the file's order, but each part after those that feed it. Parts in a loop are left out. */
  List<Part> inSignalOrder() {
    long[] waiting = new long[parts.size()];
    Map<Part, List<Part>> consumers = new HashMap<>();
    Queue<Part> ready = new PriorityQueue<>(Comparator.comparingInt(part -> part.position));
    for (Part part : parts()) {
      for (Element source : part.inputs.values()) {
        if (source.is("NameCon")) {
          waiting[part.position]++;
          consumers.computeIfAbsent(part(source), key -> new ArrayList<>()).add(part);
        }
      }
      if (waiting[part.position] == 0) {
        ready.add(part);
      }
    }
    List<Part> order = new ArrayList<>();
    while (!ready.isEmpty()) {
      Part next = ready.remove();
      order.add(next);
      for (Part consumer : consumers.getOrDefault(next, List.of())) {
        if (--waiting[consumer.position] == 0) {
          ready.add(consumer);
        }
      }
    }
    return order;
  }
}
