package io.github.opcuamcp.core.internal.ua.wire;

import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.channel.SecurityKeysListener;
import org.eclipse.milo.opcua.stack.core.encoding.EncodingContext;
import org.eclipse.milo.opcua.stack.core.security.CertificateValidator;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UInteger;
import org.eclipse.milo.opcua.stack.core.types.structured.EndpointDescription;
import org.eclipse.milo.opcua.stack.transport.client.ClientApplicationContext;
import org.jspecify.annotations.Nullable;

/** A client's application context, with a {@link WireContext} for its messages. */
public record WireApplication(ClientApplicationContext client, WireContext wire)
    implements ClientApplicationContext {
  @Override
  public EncodingContext getEncodingContext() {
    return wire;
  }

  @Override
  public EndpointDescription getEndpoint() {
    return client.getEndpoint();
  }

  @Override
  public Optional<KeyPair> getKeyPair() {
    return client.getKeyPair();
  }

  @Override
  public Optional<X509Certificate> getCertificate() {
    return client.getCertificate();
  }

  @Override
  public Optional<X509Certificate[]> getCertificateChain() {
    return client.getCertificateChain();
  }

  @Override
  public CertificateValidator getCertificateValidator() {
    return client.getCertificateValidator();
  }

  @Override
  public UInteger getRequestTimeout() {
    return client.getRequestTimeout();
  }

  @Override
  public @Nullable SecurityKeysListener getSecurityKeysListener() {
    return client.getSecurityKeysListener();
  }
}
