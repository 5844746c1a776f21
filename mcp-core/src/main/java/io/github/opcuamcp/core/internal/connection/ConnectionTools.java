package io.github.opcuamcp.core.internal.connection;

import com.google.inject.Binder;
import com.google.inject.Scopes;
import io.github.opcuamcp.core.ToolBinder;
import io.github.opcuamcp.core.internal.pki.ClientCertificate;
import io.github.opcuamcp.core.internal.pki.TrustStore;
import io.github.opcuamcp.core.session.ConnectRules;
import io.github.opcuamcp.core.session.Connector;
import io.github.opcuamcp.core.session.Sessions;
import java.util.List;

/** Binds the sessions, and the tools that manage them. See {@link ToolBinder#withSessions}. */
public final class ConnectionTools {
  private ConnectionTools() {}

  public static void bind(Binder binder, ToolBinder tools) {
    for (Class<?> type :
        List.of(
            Sessions.class,
            Connector.class,
            ConnectRules.class,
            TrustStore.class,
            ClientCertificate.class)) {
      binder.bind(type).in(Scopes.SINGLETON);
    }
    tools
        .tool(GetEndpoints.class)
        .tool(Connect.class)
        .tool(Disconnect.class)
        .tool(GetConnectionStatus.class)
        .resource(SessionResources.All.class)
        .resource(SessionResources.One.class)
        .resource(SessionResources.Namespaces.class);
  }
}
