package io.github.opcuamcp.core.internal.space.model;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.address.NodeAddress;
import java.util.List;

/** One row of a table: what to put into a JSON object for a node. {@link Model} makes them. */
public sealed interface Member {
  /** Several members side by side. */
  record All(List<Member> members) implements Member {}

  /** A variable's sample; with {@code described}, wrapped with its id and whether it is there. */
  record Value(String key, Route route, Labels labels, boolean described) implements Member {}

  /**
   * A variable's label, or else its value in plain JSON. There is no key unless the value is Good.
   */
  record Plain(String key, Route route, Labels labels) implements Member {}

  /**
   * The state of the state machine that the route reaches, by its name in the model whatever the
   * server's language. Where only the server's text is known, that stands under the key with {@code
   * Text} after it.
   *
   * @param states those that the specification gives, if it does
   */
  record State(String key, Route route, List<KnownState> states) implements Member {}

  record KnownState(String name, long number, List<NodeAddress> ids) {}

  /** A fact about the nodes that a route reaches. */
  record Fact(String key, Route route, Aspect aspect) implements Member {}

  record Constant(String key, JsonNode value) implements Member {}

  /** An object for the one node that the route reaches, or null. */
  record Child(String key, Route route, Member content) implements Member {}

  /** An object for each node that the route reaches; null instead if there is no {@code within}. */
  record Items(String key, Route within, Route route, Member content) implements Member {}

  /** The content of the first case whose type the node has. */
  record ByType(List<Case> cases) implements Member {}

  record Case(NodeAddress type, Member content) {}

  /** A warning, given unless one of the routes reaches a node. */
  record Expect(List<Route> any, String otherwise) implements Member {}

  /** Members for each node that the route reaches, written into the current object. */
  record At(Route route, Member content) implements Member {}

  /**
   * Counts the node among {@code what}, of which a reply holds {@code factor} times the element
   * limit.
   */
  record Tally(String what, int factor) implements Member {}

  /** What a {@link Fact} tells. */
  enum Aspect {
    ID,
    IDS,
    TYPE,
    BROWSE_NAME,
    PATH,
    DATA_TYPE,
    PRESENT,
    COUNT
  }
}
