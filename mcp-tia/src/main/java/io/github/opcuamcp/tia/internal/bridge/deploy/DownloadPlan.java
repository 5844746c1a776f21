package io.github.opcuamcp.tia.internal.bridge.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.tia.internal.bridge.Answers;
import io.github.opcuamcp.tia.internal.bridge.BridgeFailures;
import io.github.opcuamcp.tia.internal.bridge.Link;
import io.github.opcuamcp.tia.internal.bridge.Request;
import io.github.opcuamcp.tia.internal.bridge.guard.Projects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The state of the project that a person approves for download.
 *
 * @param fingerprint the bridge's hash of the software, which the bridge checks again itself
 * @param hardware our hash of the device trees, if they could be read
 * @param hardwareEdits how many hardware changes this process had made
 */
record DownloadPlan(
    Optional<String> project, String fingerprint, Optional<String> hardware, long hardwareEdits) {
  /** Has the bridge compile, resolve the connection and fingerprint the software. */
  static ObjectNode ask(Request request, Link link, String plc) {
    try {
      return link.send(request);
    } catch (ToolException e) {
      if (!BridgeFailures.isNoSuchRoute(e) || namesWhatIsMissing(e, request, plc)) {
        throw e;
      }
      throw new ToolException(
              "serve_too_old",
              "The bridge has no route to plan a download, and nothing is loaded without a plan. "
                  + e.getMessage())
          .withHint(
              "If tia_plcs lists this PLC, a person must update the bridge to version 1.6.0 or later.");
    }
  }

  /** A bridge that has the route answers 404 only for a name, and says which. */
  private static boolean namesWhatIsMissing(ToolException failure, Request request, String plc) {
    String said = failure.getMessage().replace(request.toString(), "").replace(request.path(), "");
    return Stream.concat(
            Stream.of(plc),
            request.briefBody().valueStream().filter(JsonNode::isTextual).map(JsonNode::textValue))
        .anyMatch(said::contains);
  }

  /** The fingerprint of a ready plan. Any other plan is an error (Gd9). */
  static String fingerprintIfReady(ObjectNode plan) {
    boolean refused =
        (plan.has("ready") && !plan.get("ready").asBoolean())
            || !Answers.text(plan, "status").orElse("ready").matches("ready|plan_ok")
            || Stream.of(plan, plan.path("compile"))
                .anyMatch(
                    result ->
                        result.path("errors").asInt() > 0
                            || !result.path("errors").isEmpty()
                            || result.path("state").asText().equals("Error"));
    Optional<String> fingerprint =
        Answers.text(plan, "fingerprint")
            .or(() -> Answers.text(plan.path("fingerprint"), "value", "hash", "sha256"));
    if (refused || fingerprint.isEmpty()) {
      throw new ToolException(
              "plan_not_ready",
              refused
                  ? "The bridge cannot download this, so there is no planHash."
                  : "The bridge's plan has no fingerprint, so no approval could be bound to it.")
          .withHint(
              "Run tia_compile until errors is 0, and take the connection's names from tia_pg_interfaces.")
          .withDetail("plan", plan);
    }
    return fingerprint.get();
  }

  /** What has changed since, as far as the bridge will not see it for itself. */
  Optional<String> staleness(Link link, Projects projects) {
    if (!projects
        .recheck(link)
        .map(Projects::normalized)
        .equals(project.map(Projects::normalized))) {
      return Optional.of("The open project is not the one that was planned.");
    } else if (projects.hardwareEdits() != hardwareEdits) {
      return Optional.of(
          "The hardware configuration or an object's settings were edited after the plan.");
    } else if (hardware.isPresent() && !HardwareFingerprint.read(link).equals(hardware)) {
      return Optional.of("The device tree differs from the plan's, or can no longer be read.");
    }
    return Optional.empty();
  }
}
