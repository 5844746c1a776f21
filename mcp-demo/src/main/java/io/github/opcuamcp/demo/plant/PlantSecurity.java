package io.github.opcuamcp.demo.plant;

import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.eclipse.milo.opcua.sdk.server.EndpointConfig;
import org.eclipse.milo.opcua.sdk.server.OpcUaServerConfig;
import org.eclipse.milo.opcua.sdk.server.OpcUaServerConfigBuilder;
import org.eclipse.milo.opcua.sdk.server.identity.AnonymousIdentityValidator;
import org.eclipse.milo.opcua.sdk.server.identity.CompositeValidator;
import org.eclipse.milo.opcua.sdk.server.identity.UsernameIdentityValidator;
import org.eclipse.milo.opcua.sdk.server.identity.X509IdentityValidator;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.UaException;
import org.eclipse.milo.opcua.stack.core.security.CertificateValidator;
import org.eclipse.milo.opcua.stack.core.security.DefaultApplicationGroup;
import org.eclipse.milo.opcua.stack.core.security.DefaultCertificateManager;
import org.eclipse.milo.opcua.stack.core.security.MemoryCertificateQuarantine;
import org.eclipse.milo.opcua.stack.core.security.MemoryCertificateStore;
import org.eclipse.milo.opcua.stack.core.security.MemoryTrustListManager;
import org.eclipse.milo.opcua.stack.core.security.RsaSha256CertificateFactory;
import org.eclipse.milo.opcua.stack.core.security.SecurityPolicy;
import org.eclipse.milo.opcua.stack.core.types.enumerated.MessageSecurityMode;
import org.eclipse.milo.opcua.stack.core.util.SelfSignedCertificateBuilder;
import org.eclipse.milo.opcua.stack.core.util.SelfSignedCertificateGenerator;

/**
 * The plant's certificate, and whom it lets in. One instance gives one identity across restarts.
 *
 * @param advertisedHost the host in its endpoints and its certificate, which need not be reachable
 * @param trusts tests a client's or a user's certificate
 */
public record PlantSecurity(
    KeyPair keys,
    X509Certificate certificate,
    String advertisedHost,
    String user,
    String password,
    Predicate<X509Certificate> trusts) {
  public static PlantSecurity generate(
      String advertisedHost, String user, String password, Predicate<X509Certificate> trusts) {
    try {
      KeyPair keys = SelfSignedCertificateGenerator.generateRsaKeyPair(2048);
      return new PlantSecurity(
          keys,
          new SelfSignedCertificateBuilder(keys)
              .setCommonName("Demo plant")
              .setApplicationUri(DemoPlant.APPLICATION_URI)
              .addDnsName(advertisedHost)
              .build(),
          advertisedHost,
          user,
          password,
          trusts);
    } catch (Exception e) {
      throw new IllegalStateException("Cannot make the plant's certificate", e);
    }
  }

  void apply(
      OpcUaServerConfigBuilder config,
      EndpointConfig.Builder endpoint,
      Set<EndpointConfig> endpoints)
      throws Exception {
    endpoint
        .setHostname(advertisedHost)
        .setCertificate(certificate)
        .addTokenPolicies(
            OpcUaServerConfig.USER_TOKEN_POLICY_USERNAME, OpcUaServerConfig.USER_TOKEN_POLICY_X509);
    for (MessageSecurityMode mode :
        List.of(MessageSecurityMode.Sign, MessageSecurityMode.SignAndEncrypt)) {
      endpoints.add(
          endpoint
              .copy()
              .setSecurityPolicy(SecurityPolicy.Basic256Sha256)
              .setSecurityMode(mode)
              .build());
    }
    var factory =
        new RsaSha256CertificateFactory() {
          @Override
          protected KeyPair createRsaSha256KeyPair() {
            return keys;
          }

          @Override
          protected X509Certificate[] createRsaSha256CertificateChain(KeyPair unused) {
            return new X509Certificate[] {certificate};
          }
        };
    CertificateValidator validator =
        (chain, uri, hosts) -> {
          if (!trusts.test(chain.get(0))) {
            throw new UaException(StatusCodes.Bad_SecurityChecksFailed);
          }
        };
    config
        .setCertificateManager(
            new DefaultCertificateManager(
                new MemoryCertificateQuarantine(),
                DefaultApplicationGroup.createAndInitialize(
                    new MemoryTrustListManager(),
                    new MemoryCertificateStore(),
                    factory,
                    validator)))
        .setIdentityValidator(
            new CompositeValidator(
                AnonymousIdentityValidator.INSTANCE,
                new UsernameIdentityValidator(
                    login ->
                        user.equals(login.getUsername()) && password.equals(login.getPassword())),
                new X509IdentityValidator(trusts)));
  }
}
