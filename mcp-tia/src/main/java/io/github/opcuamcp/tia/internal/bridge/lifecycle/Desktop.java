package io.github.opcuamcp.tia.internal.bridge.lifecycle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.tia.internal.bridge.Answers;
import io.github.opcuamcp.tia.internal.bridge.Link;
import io.github.opcuamcp.tia.internal.bridge.Route;
import io.github.opcuamcp.tia.internal.bridge.guard.Projects;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What is open on the bridge's host.
 *
 * @param project the project that the bridge is attached to
 * @param instances the TIA Portal processes; empty if the bridge cannot list them
 */
record Desktop(boolean attached, Optional<String> project, Optional<List<JsonNode>> instances) {
  /** Stands for a project that may be open, where the bridge does not tell. */
  static final String UNKNOWN = "whichever project is open (the bridge does not tell)";

  static Desktop survey(Link link) {
    Optional<ObjectNode> status =
        link.askIfKnown(Route.STATUS).filter(answer -> answer.has("hasProject"));
    Optional<String> project =
        status.isEmpty()
            ? Optional.of(UNKNOWN)
            : status
                .filter(known -> known.path("hasProject").asBoolean())
                .map(known -> Projects.openPath(known, link).orElse(UNKNOWN));
    return new Desktop(
        status
            .map(
                known -> known.path("attached").asBoolean() || known.path("hasProject").asBoolean())
            .orElse(false),
        project,
        link.askIfKnown(Route.INSTANCES)
            .flatMap(answer -> Answers.list(answer, "instances", "processes")));
  }

  boolean isOpen(String path) {
    return Stream.concat(project.stream(), projectsOfInstances())
        .anyMatch(open -> Projects.same(open, path));
  }

  /** Refuses to let the bridge pick one of several processes. */
  void requireOneChoice() {
    List<JsonNode> choices = instances.orElse(List.of());
    if (!attached && choices.size() > 1) {
      throw new ToolException(
              "ambiguous_instance",
              choices.size()
                  + " TIA Portal processes are running, and the call does not single one out. Nothing was sent.")
          .withHint(
              "Ask the person which is meant, and give its project as projectPath to tia_connect. For any other project, the person must first open it, or close the other processes.")
          .withDetail("choices", Json.of(choices));
    }
  }

  /** The project that gives way if the bridge opens another: it reuses a running process. */
  Optional<String> displaced() {
    requireOneChoice();
    if (attached || project.isPresent()) {
      return project;
    }
    return instances.isEmpty() ? Optional.of(UNKNOWN) : projectsOfInstances().findFirst();
  }

  private Stream<String> projectsOfInstances() {
    return instances.orElse(List.of()).stream()
        .flatMap(
            instance ->
                Answers.text(instance, "projectPath", "project")
                    .or(() -> Answers.text(instance.path("project"), "path", "name"))
                    .or(() -> Answers.text(instance, "path", "projectName"))
                    .stream());
  }
}
