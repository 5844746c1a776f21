package io.github.opcuamcp.tia.internal.bridge.lifecycle;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.tia.internal.bridge.BridgeFailures;
import io.github.opcuamcp.tia.internal.bridge.Link;
import io.github.opcuamcp.tia.internal.bridge.Request;
import io.github.opcuamcp.tia.internal.bridge.Route;
import io.github.opcuamcp.tia.internal.bridge.job.Gate;
import jakarta.inject.Inject;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Gate G1: at a bridge's first attach, TIA Portal asks a person at its screen, and the request
 * hangs.
 */
public final class TrustDialog {
  private final Map<String, String> resumeTokens = new ConcurrentHashMap<>();

  @Inject
  TrustDialog() {}

  /** Sends once. A timeout while the bridge itself still answers is taken for the dialog. */
  Optional<ObjectNode> send(Request request, Link link) {
    String caller = link.call().caller().id();
    resumeTokens.remove(caller);
    try {
      return Optional.of(link.send(request));
    } catch (ToolException failure) {
      if (!BridgeFailures.isTimeout(failure) || !isAlive(link)) {
        throw failure;
      }
      resumeTokens.put(caller, "resume-" + UUID.randomUUID());
      return Optional.empty();
    }
  }

  /**
   * The handoff, unless there is no open one or the caller has its token. This stops a loop of
   * retries.
   */
  Optional<ObjectNode> pending(Caller caller, Optional<String> token) {
    return Optional.ofNullable(resumeTokens.get(caller.id()))
        .filter(open -> !token.equals(Optional.of(open)))
        .map(
            open ->
                Gate.TRUST_DIALOG
                    .handoff(
                        "Look at the screen of the bridge's host. If TIA Portal asks about Openness access, answer \"Yes to all\".",
                        "Call tia_status first: hasProject:true means that the project was only slow to open.",
                        "If the person sees no window, call tia_show_ui.",
                        "Once the person has confirmed, call tia_connect with this resumeToken.")
                    .put("resumeToken", open));
  }

  private static boolean isAlive(Link link) {
    try {
      link.ask(Route.PING);
      return true;
    } catch (ToolException e) {
      return false;
    }
  }
}
