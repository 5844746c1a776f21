package io.github.opcuamcp.core.internal.space.model;

import java.util.List;

/** Where the names of a variable's numbers come from. */
sealed interface Labels {
  record None() implements Labels {}

  /** An enumeration of the specification, whose values count from 0. */
  record Fixed(List<String> names) implements Labels {}

  /** The variable's own EnumStrings or EnumValues. */
  record Own(Route property) implements Labels {}
}
