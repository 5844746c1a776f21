package io.github.opcuamcp.tia;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.call.RunningCall;
import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.tia.internal.bridge.Answers;
import io.github.opcuamcp.tia.internal.bridge.Bridge;
import io.github.opcuamcp.tia.internal.bridge.BridgeFailures;
import io.github.opcuamcp.tia.internal.bridge.Route;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tries the read routes of a bridge, to find the inferred ones that are wrong. It changes nothing.
 */
@Internal
public final class BridgeDoctor {
  /** How a probe went. */
  public enum Verdict {
    OK,
    /** Not tried, for want of an open project or of a name to ask about. */
    SKIPPED,
    FAILED
  }

  /**
   * One route's probe.
   *
   * @param name the route's name in settings
   * @param route the method and path that were used
   * @param inferred true if the route is a guess that no setting overrides
   * @param note why it failed and what to do next, or why it was skipped
   */
  public record Finding(
      String name, String route, boolean inferred, Verdict verdict, String note) {}

  private static final Set<Route> WITHOUT_PROJECT =
      EnumSet.of(Route.PING, Route.READINESS, Route.INSTANCES, Route.STATUS, Route.PROJECTS);

  private final Bridge bridge;
  private final ToolCall call = RunningCall.of(Caller.LOCAL, Duration.ofMinutes(10));
  // A name for each argument, taken from earlier answers.
  private final Map<String, String> names = new HashMap<>(Map.of("composition", "Devices"));
  private boolean noProject;
  private boolean unusable;

  private BridgeDoctor(Bridge bridge) {
    this.bridge = bridge;
  }

  /**
   * The findings, in the order of the route table. They end early if the bridge is down, hangs or
   * has no licence.
   */
  public static List<Finding> examine(TiaSettings settings) {
    try (var bridge = new Bridge(settings)) {
      var doctor = new BridgeDoctor(bridge);
      List<Finding> findings = new ArrayList<>();
      for (Route route : Route.values()) {
        // Exporting a block is a GET, but may compile it.
        if (route.standard().method().equals("GET")
            && route != Route.EXPORT_BLOCK
            && !doctor.unusable) {
          findings.add(doctor.probe(route));
        }
      }
      return List.copyOf(findings);
    }
  }

  private Finding probe(Route route) {
    if (noProject && !WITHOUT_PROJECT.contains(route)) {
      return finding(route, Verdict.SKIPPED, "needs an open project");
    }
    ObjectNode arguments =
        route == Route.CATALOG ? Json.object().put("filter", "6ES7 214-1AG40") : Json.object();
    for (String name : route.standard().names()) {
      if (!names.containsKey(name)) {
        return finding(route, Verdict.SKIPPED, "found no " + name + " to ask about");
      }
      arguments.put(name, names.get(name));
    }
    try {
      learn(route, bridge.send(bridge.request(route, arguments), call));
      return finding(route, Verdict.OK, "");
    } catch (ToolException e) {
      unusable =
          route == Route.PING
              || e.is(BridgeFailures.LICENSE_REQUIRED)
              || e.is(ErrorKind.TIMEOUT)
              || e.is(ErrorKind.ENDPOINT_OFFLINE);
      return finding(
          route,
          Verdict.FAILED,
          e.getMessage()
              + " "
              + (BridgeFailures.isNoSuchRoute(e)
                  ? "Put the right route under tia.routes." + route.key() + " in the settings file."
                  : e.hint().orElse("")));
    }
  }

  private void learn(Route route, ObjectNode answer) {
    switch (route) {
      case STATUS -> noProject = !answer.path("hasProject").asBoolean(true);
      case PLCS -> remember("plc", Answers.items(answer, "plcs").stream().map(Answers::name));
      case DEVICES ->
          remember("device", Answers.items(answer, "devices").stream().map(Answers::name));
      case OBJ_ROOTS ->
          Answers.items(answer, "roots").stream()
              .filter(root -> root.hasNonNull("handle"))
              .max(Comparator.comparing(root -> root.path("role").asText().equals("device")))
              .ifPresent(
                  root -> {
                    names.put("handle", root.get("handle").asText());
                    names.put(
                        "composition",
                        root.path("role").asText().equals("device") ? "DeviceItems" : "Devices");
                  });
      default -> {}
    }
  }

  private void remember(String argument, Stream<String> found) {
    found.filter(name -> !name.isBlank()).findFirst().ifPresent(name -> names.put(argument, name));
  }

  private Finding finding(Route route, Verdict verdict, String note) {
    return new Finding(
        route.key(), bridge.template(route).toString(), bridge.isGuessed(route), verdict, note);
  }
}
