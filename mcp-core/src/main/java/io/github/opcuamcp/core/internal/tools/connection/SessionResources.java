package io.github.opcuamcp.core.internal.tools.connection;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.address.NamespaceMap;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.session.SessionStatus;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.tool.Resource;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import jakarta.inject.Inject;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The sessions as MCP resources. A session that is unknown or offline gives the error shape. */
public final class SessionResources {
  private static final String JSON = "application/json";

  private SessionResources() {}

  private static String orError(Supplier<JsonNode> content) {
    try {
      return Json.write(content.get());
    } catch (ToolException e) {
      return Json.write(e.toJson());
    }
  }

  private static ArrayNode namespaces(NamespaceMap map) {
    ArrayNode list = Json.array();
    map.uris().forEach(uri -> list.add(Json.object().put("index", list.size()).put("uri", uri)));
    return list;
  }

  public record All(Sessions sessions) implements Resource {
    @Inject
    public All {}

    @Override
    public Spec spec() {
      return new Spec(
          "opcua://sessions", "sessions", "The sessions that you can use, and their state.", JSON);
    }

    @Override
    public String read(Map<String, String> variables, ToolCall call) {
      return orError(() -> Json.of(GetConnectionStatus.Result.of(sessions.statuses(call))));
    }
  }

  public record One(Sessions sessions) implements Resource {
    @Inject
    public One {}

    @Override
    public Spec spec() {
      return new Spec(
          "opcua://sessions/{name}", "session", "One session, with its namespaces.", JSON);
    }

    @Override
    public String read(Map<String, String> variables, ToolCall call) {
      Optional<String> name = Optional.ofNullable(variables.get("name"));
      return orError(
          () -> {
            SessionStatus status = sessions.status(name, "name", call);
            var json = (ObjectNode) Json.of(SessionView.of(status));
            if (status.info().isPresent()) {
              NamespaceMap map = sessions.borrow(name, "name", call).namespaces();
              json.set("namespaces", Json.of(map.uris()));
              json.set("serverUris", Json.of(map.servers()));
            }
            return json;
          });
    }
  }

  public record Namespaces(Sessions sessions) implements Resource {
    @Inject
    public Namespaces {}

    @Override
    public Spec spec() {
      return new Spec(
          "opcua://sessions/{name}/namespaces",
          "namespaces",
          "A session's namespace URIs by index.",
          JSON);
    }

    @Override
    public String read(Map<String, String> variables, ToolCall call) {
      return orError(
          () ->
              namespaces(
                  sessions
                      .borrow(Optional.ofNullable(variables.get("name")), "name", call)
                      .namespaces()));
    }
  }
}
