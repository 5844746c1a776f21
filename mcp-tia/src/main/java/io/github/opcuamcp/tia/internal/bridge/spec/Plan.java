package io.github.opcuamcp.tia.internal.bridge.spec;

import java.util.List;
import java.util.Optional;

/**
 * The steps that build a valid spec in an open project. No step downloads.
 *
 * @param plcDevice the station whose PLC gets the tags and blocks
 * @param plcName that PLC's name, if the spec gives one; else it must be looked up in the project
 * @param steps in the order in which they must run
 * @param assumptions what must hold for the steps to work
 * @param notBuilt what the spec describes and no step builds
 */
public record Plan(
    Optional<String> plcDevice,
    Optional<String> plcName,
    List<Step> steps,
    List<String> assumptions,
    List<NotBuilt> notBuilt) {
  /** A part of the spec, by its JSON path, that is left to other tools or to a person. */
  public record NotBuilt(String path, String detail) {}

  public Plan {
    steps = List.copyOf(steps);
    assumptions = List.copyOf(assumptions);
    notBuilt = List.copyOf(notBuilt);
  }
}
