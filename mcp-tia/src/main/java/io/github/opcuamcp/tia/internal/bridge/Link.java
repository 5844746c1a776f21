package io.github.opcuamcp.tia.internal.bridge;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The bridge, for as long as one call or job has it to itself. */
public final class Link {
  private final Bridge bridge;
  private final ToolCall call;
  private final Consumer<String> activity;

  public Link(Bridge bridge, ToolCall call, Consumer<String> activity) {
    this.bridge = bridge;
    this.call = call;
    this.activity = activity;
  }

  /** The call that this link serves. A job's call outlives the one that started it. */
  public ToolCall call() {
    return call;
  }

  public ObjectNode send(Request request) {
    activity.accept(request.toString());
    return bridge.send(request, call);
  }

  public ObjectNode send(Route route, ObjectNode arguments) {
    return send(bridge.request(route, arguments));
  }

  /** Sends a request whose arguments, if any, are the names in the route's standard path. */
  public ObjectNode ask(Route route, String... names) {
    ObjectNode arguments = Json.object();
    List<String> keys = names.length == 0 ? List.of() : route.standard().names();
    for (int i = 0; i < names.length; i++) {
      arguments.put(keys.get(i), names[i]);
    }
    return send(route, arguments);
  }

  /** As {@link #ask}, but empty if the bridge knows no such route or name. */
  public Optional<ObjectNode> askIfKnown(Route route, String... names) {
    try {
      return Optional.of(ask(route, names));
    } catch (ToolException e) {
      if (BridgeFailures.isNoSuchRoute(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
