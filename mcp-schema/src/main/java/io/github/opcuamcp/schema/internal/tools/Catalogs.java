package io.github.opcuamcp.schema.internal.tools;

import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.tool.Effect;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.schema.model.SchemaLimits;
import io.github.opcuamcp.schema.model.TypeResolver;
import jakarta.inject.Inject;
import java.util.Optional;

/** Opens the source that a call names. */
final class Catalogs {
  private final SchemaLimits limits;
  private final TypeResolver resolver;
  private final Sessions sessions;

  @Inject
  Catalogs(SchemaLimits limits, TypeResolver resolver, Sessions sessions) {
    this.limits = limits;
    this.resolver = resolver;
    this.sessions = sessions;
  }

  SchemaLimits limits() {
    return limits;
  }

  /** Gives a tool the host's deadline. */
  ToolSpec spec(Effect effect, String name, String title, String description) {
    return ToolSpec.of(effect, name, title, description).withTimeout(limits.operationTimeout());
  }

  Catalog open(Source source, Optional<String> sessionName, ToolCall call) {
    return source == Source.SESSION ? session(sessionName, call) : registered(sessionName, call);
  }

  RegisteredCatalog registered(Optional<String> sessionName, ToolCall call) {
    if (sessionName.isPresent()) {
      throw ToolException.invalidArgument("sessionName", "needs options.source Session")
          .withHint(
              "Set options.source to Session for the server's types, or leave sessionName out.");
    }
    return new RegisteredCatalog(limits, resolver, call::checkpoint);
  }

  SessionCatalog session(Optional<String> sessionName, ToolCall call) {
    return new SessionCatalog(
        limits, resolver, call::checkpoint, sessions.borrow(sessionName, call));
  }
}
