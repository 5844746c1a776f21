package io.github.opcuamcp.core.session;

import static java.util.Objects.requireNonNullElse;

import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.eclipse.milo.opcua.sdk.client.OpcUaClient;
import org.eclipse.milo.opcua.sdk.client.OpcUaSession;
import org.eclipse.milo.opcua.sdk.client.identity.AnonymousProvider;
import org.eclipse.milo.opcua.sdk.client.identity.IdentityProvider;
import org.eclipse.milo.opcua.sdk.client.identity.UsernameProvider;
import org.eclipse.milo.opcua.sdk.client.identity.X509IdentityProvider;
import org.eclipse.milo.opcua.stack.core.security.CertificateValidator;

/** A session that the host owns. The tools use it, and never close, replace or reconnect it. */
public final class LentSession {
  private final String name;
  private final String endpointUrl;
  private final Function<ToolCall, ServiceChannel> channels;
  private final Predicate<Caller> granted;

  private LentSession(
      String name,
      String endpointUrl,
      Function<ToolCall, ServiceChannel> channels,
      Predicate<Caller> granted) {
    this.name = name;
    this.endpointUrl = endpointUrl;
    this.channels = channels;
    this.granted = granted;
  }

  /**
   * Lends a client, at first to {@link Caller#LOCAL} alone. It takes changes only if it was built
   * on {@link AtMostOnceTransport}. A configured server of the same name gives it its rules.
   */
  public static LentSession of(String name, OpcUaClient client) {
    String url = requireNonNullElse(client.getConfig().getEndpoint().getEndpointUrl(), "");
    return new LentSession(name, url, call -> channel(name, client, call), Caller.LOCAL::equals);
  }

  /**
   * Lends any channel, such as a test's. The supplier is asked again after a channel has closed.
   */
  public static LentSession of(String name, String endpointUrl, Supplier<ServiceChannel> channels) {
    return new LentSession(name, endpointUrl, call -> channels.get(), Caller.LOCAL::equals);
  }

  /** The same session for the callers that pass the test. Others do not see it. */
  public LentSession grantedTo(Predicate<Caller> callers) {
    return new LentSession(name, endpointUrl, channels, callers);
  }

  private static ServiceChannel channel(String name, OpcUaClient client, ToolCall call) {
    try {
      OpcUaSession session =
          call.await(client.getSessionAsync().copy().orTimeout(5, TimeUnit.SECONDS));
      IdentityProvider identity = client.getConfig().getIdentityProvider();
      String authType =
          identity instanceof AnonymousProvider
              ? "Anonymous"
              : identity instanceof UsernameProvider
                  ? "Username"
                  : identity instanceof X509IdentityProvider ? "Certificate" : "Other";
      return new MiloChannel(
          client,
          session,
          authType,
          Optional.empty(),
          !(client.getConfig().getCertificateValidator()
              instanceof CertificateValidator.InsecureCertificateValidator));
    } catch (ExecutionException e) {
      throw new ToolException(
              ErrorKind.ENDPOINT_OFFLINE, "The host's session " + name + " is not connected.")
          .withHint("The host owns this session, and must connect it.")
          .withCause(e);
    }
  }

  String name() {
    return name;
  }

  String endpointUrl() {
    return endpointUrl;
  }

  ServiceChannel open(ToolCall call) {
    return channels.apply(call);
  }

  boolean isGrantedTo(Caller caller) {
    return granted.test(caller);
  }
}
