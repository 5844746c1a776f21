package io.github.opcuamcp.core.session;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.settings.EndpointUrl;
import io.github.opcuamcp.core.settings.UserIdentity;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.eclipse.milo.opcua.stack.core.UaException;

/** Says why a connection failed, which side refused, and what to do. */
final class ConnectFailures {
  private ConnectFailures() {}

  static ToolException unreachable(EndpointUrl url, Exception failure) {
    Throwable root = Throwables.getRootCause(failure);
    String reason =
        root instanceof UnknownHostException
            ? "the host name is not known"
            : root instanceof TimeoutException
                ? "it did not answer"
                : requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
    return new ToolException(
            ErrorKind.ENDPOINT_OFFLINE, url + " cannot be reached: " + Json.excerpt(reason) + ".")
        .withStatusCode(
            UaException.extractStatusCode(failure).map(Statuses::name).orElse("BadNotConnected"))
        .withHint(
            "Check that the server is on, and its address, port and firewall. The next call tries again.")
        .withCause(failure);
  }

  static ToolException refused(Target target, Path ourCertificate, ExecutionException failure) {
    String status = UaException.extractStatusCode(failure).map(Statuses::name).orElse("");
    if (status.startsWith("BadCertificate") || status.equals("BadSecurityChecksFailed")) {
      return new ToolException(
              ErrorKind.UNTRUSTED_CERTIFICATE,
              "The server " + target.url() + " refused our client certificate (" + status + ").")
          .withStatusCode(status)
          .withDetail("refusedBy", "server")
          .withHint(
              "Add "
                  + ourCertificate
                  + " to the server's trusted certificates, and check both clocks.")
          .withCause(failure);
    } else if (status.startsWith("BadIdentity") || status.startsWith("BadUser")) {
      return ToolException.denied(
              "The server "
                  + target.url()
                  + " refused the login as "
                  + (target.identity() instanceof UserIdentity.Username user
                      ? user.name()
                      : target.identity().authType())
                  + " ("
                  + status
                  + ").",
              "Check the user and the password or certificate.")
          .withStatusCode(status)
          .withCause(failure);
    } else if (status.equals("BadTooManySessions")) {
      return new ToolException(
              ErrorKind.BUSY, "The server " + target.url() + " has no session left.")
          .withStatusCode(status)
          .withHint("Close another client, or wait for its session to time out.");
    }
    return unreachable(target.url(), failure);
  }
}
