package io.github.opcuamcp.core.internal.space.model;

import io.github.opcuamcp.core.address.NodeAddress;
import java.util.List;

/** A way down from a node, along hierarchical references. Without steps it is the node itself. */
record Route(List<Step> steps) {
  sealed interface Step {}

  /** A browse name. An empty URI stands for any namespace. */
  record Name(String namespaceUri, String name) {}

  /** The child that has one of these names, the first for preference. */
  record Named(List<Name> names, boolean mandatory) implements Step {}

  /** All children of these types or their subtypes. */
  record Typed(List<NodeAddress> types) implements Step {}

  /** All children that are variables and not properties. */
  record Variables() implements Step {}

  /** All children that are objects. Nothing lies below a condition. */
  record Objects() implements Step {}

  /** The JSON key that the route gives by default: its last name, with a small first letter. */
  String key() {
    String name = ((Named) steps.get(steps.size() - 1)).names().get(0).name();
    return Character.toLowerCase(name.charAt(0)) + name.substring(1);
  }
}
