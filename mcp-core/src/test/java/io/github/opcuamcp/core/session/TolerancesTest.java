package io.github.opcuamcp.core.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ubyte;

import com.google.inject.Guice;
import com.google.inject.Injector;
import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.call.RunningCall;
import io.github.opcuamcp.core.internal.ua.pki.ClientCertificate;
import io.github.opcuamcp.core.internal.ua.pki.ServerCertificate;
import io.github.opcuamcp.core.internal.ua.pki.TrustStore;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.settings.EndpointUrl;
import io.github.opcuamcp.core.settings.SecurityMode;
import io.github.opcuamcp.core.settings.ServerOptions;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.core.settings.UserIdentity;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.demo.plant.PlantOptions;
import io.github.opcuamcp.demo.plant.PlantSecurity;
import io.github.opcuamcp.testkit.TcpProxy;
import io.github.opcuamcp.testkit.ToolHarness;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.security.SecurityPolicy;
import org.eclipse.milo.opcua.stack.core.types.enumerated.MessageSecurityMode;
import org.eclipse.milo.opcua.stack.core.types.enumerated.UserTokenType;
import org.eclipse.milo.opcua.stack.core.types.structured.EndpointDescription;
import org.eclipse.milo.opcua.stack.core.types.structured.UserTokenPolicy;
import org.eclipse.milo.opcua.stack.core.util.SelfSignedCertificateBuilder;
import org.eclipse.milo.opcua.stack.core.util.SelfSignedCertificateGenerator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Equipment that cannot be changed, and computers that are no server at all. */
class TolerancesTest {
  static final EndpointUrl URL = EndpointUrl.parse("opc.tcp://plc.invalid:4840");
  static final String URI = "urn:plc";
  static KeyPair keys;
  @TempDir Path state;
  final List<ToolSet> opened = new ArrayList<>();

  @BeforeAll
  static void makeKeys() throws Exception {
    keys = SelfSignedCertificateGenerator.generateRsaKeyPair(2048);
  }

  private static X509Certificate certificate(String uri, int lastYear) throws Exception {
    return new SelfSignedCertificateGenerator()
        .generateSelfSigned(
            keys,
            Date.from(Instant.parse("2004-01-01T00:00:00Z")),
            Date.from(Instant.parse(lastYear + "-01-01T00:00:00Z")),
            "PLC",
            "",
            "",
            "",
            "",
            "",
            uri,
            List.of("plc.invalid"),
            List.of(),
            SelfSignedCertificateBuilder.SA_SHA256_RSA);
  }

  private <T> T get(Class<T> type) {
    Injector injector = Guice.createInjector(Fixtures.core(Fixtures.settings(state)).module());
    opened.add(injector.getInstance(ToolSet.class));
    return injector.getInstance(type);
  }

  @AfterEach
  void close() {
    opened.forEach(ToolSet::close);
  }

  private static ServerOptions tolerating(ServerOptions.Tolerance tolerance) {
    return ServerOptions.builder().tolerate(tolerance).build();
  }

  @ParameterizedTest
  @CsvSource({
    "EXPIRED_CERTIFICATE, urn:plc, 2007, CERTIFICATE_URI",
    "CERTIFICATE_URI, urn:old, 2999, EXPIRED_CERTIFICATE"
  })
  void aFaultyCertificateNeedsItsToleranceAndAPin(
      ServerOptions.Tolerance needed, String uri, int lastYear, ServerOptions.Tolerance other)
      throws Exception {
    var certificate = new ServerCertificate(List.of(certificate(uri, lastYear)), URI);
    TrustStore store = get(TrustStore.class);
    Function<ServerOptions, String> hint =
        options ->
            Assertions.assertThrows(
                    ToolException.class,
                    () ->
                        store.require(certificate, URL, Optional.of(certificate.sha256()), options))
                .hint()
                .orElseThrow();
    // Trusted for the host's name and accepted for the session, which is still no pin.
    Files.write(
        Files.createDirectories(state.resolve("pki/trusted")).resolve("plc.der"),
        certificate.leaf().getEncoded());
    assertThat(hint.apply(tolerating(needed))).contains("only once the certificate is pinned");
    store.requireWorthPinning(certificate, URL, tolerating(needed));
    store.trust(certificate, URL);
    assertThat(Stream.of(ServerOptions.NONE, tolerating(other)))
        .map(hint)
        .allMatch(text -> text.contains("tolerate: [" + needed.key() + "]"));
    store.require(certificate, URL, Optional.empty(), tolerating(needed));
  }

  @Test
  void aPasswordGoesInClearOnlyIfToleratedAndThereIsNoOtherWay() {
    var clear = new UserTokenPolicy("clear", UserTokenType.UserName, null, null, null);
    var encrypted =
        new UserTokenPolicy(
            "encrypted",
            UserTokenType.UserName,
            null,
            null,
            SecurityPolicy.Basic256Sha256.getUri());
    Function<UserTokenPolicy[], EndpointDescription> offering =
        tokens ->
            new EndpointDescription(
                URL.toString(),
                null,
                null,
                MessageSecurityMode.None,
                SecurityPolicy.None.getUri(),
                tokens,
                null,
                ubyte(0));
    ServerSettings server =
        ServerSettings.of("plc", URL.toString())
            .withIdentity(new UserIdentity.Username("operator", () -> "secret"));
    Target tolerant =
        Target.of(server.withOptions(tolerating(ServerOptions.Tolerance.CLEAR_PASSWORD)));
    EndpointDescription small = offering.apply(new UserTokenPolicy[] {clear});
    EndpointDescription better = offering.apply(new UserTokenPolicy[] {clear, encrypted});
    assertThat(
            Assertions.assertThrows(
                    ToolException.class, () -> Endpoints.passwordPolicy(small, Target.of(server)))
                .hint()
                .orElseThrow())
        .contains("clearPassword");
    assertThat(Endpoints.passwordPolicy(small, tolerant)).isEqualTo(clear);
    assertThat(Endpoints.needsTrust(small, tolerant)).isFalse();
    assertThat(Endpoints.passwordPolicy(better, tolerant)).isEqualTo(encrypted);
    assertThat(Endpoints.needsTrust(better, tolerant)).isTrue();
  }

  @Test
  void noToolBorrowsAConfiguredServersTolerances() {
    CoreSettings.Builder settings =
        Fixtures.settings(state)
            .server(
                ServerSettings.of("plc", "opc.tcp://127.0.0.1:1")
                    .withOptions(tolerating(ServerOptions.Tolerance.CLEAR_PASSWORD)));
    var asked =
        new Target(
            EndpointUrl.parse("opc.tcp://127.0.0.1:1"),
            Optional.empty(),
            Optional.empty(),
            new UserIdentity.Anonymous(),
            Optional.empty());
    assertThat(
            new ConnectRules(settings.build()).secured(asked, Caller.LOCAL).options().tolerances())
        .isEmpty();
  }

  @Test
  void ourCertificatesChainIsSent() throws Exception {
    ClientCertificate ours = get(ClientCertificate.class);
    X509Certificate own = ours.load().certificate();
    X509Certificate issuer = certificate("urn:ca", 2999);
    Files.writeString(
        state.resolve("pki/own/identity.pem"),
        "-----BEGIN CERTIFICATE-----\n"
            + Base64.getMimeEncoder().encodeToString(issuer.getEncoded())
            + "\n-----END CERTIFICATE-----\n",
        StandardOpenOption.APPEND);
    PlantSecurity security =
        PlantSecurity.generate("plant.invalid", "operator", "secret", certificate -> true);
    try (DemoPlant plant = DemoPlant.start(PlantOptions.DEFAULT.withSecurity(security));
        var proxy = new TcpProxy(plant.port());
        ToolHarness tools =
            ToolHarness.of(Fixtures.core(Fixtures.settings(state).server("plant", proxy.url())))) {
      get(TrustStore.class)
          .trust(
              new ServerCertificate(List.of(security.certificate()), ""),
              EndpointUrl.parse(proxy.url()));
      tools.ok("ReadValue", "nodeId", "i=2259");
      assertThat(
              plant
                  .server()
                  .getSessionManager()
                  .getAllSessions()
                  .get(0)
                  .getSecurityConfiguration()
                  .getClientCertificateChain())
          .containsExactly(own, issuer);
    }
  }

  @Test
  void aDiscoveryServerIsNamedWithTheServersThatItKnows() throws Exception {
    try (DemoPlant plant = DemoPlant.start();
        var proxy = new TcpProxy(plant.port())) {
      String name = plant.server().getConfig().getApplicationName().text();
      // The ApplicationType follows the name. FindServers keeps its answer, as its URLs differ.
      proxy.disguise(name + "\0\0\0\0", name + "\3\0\0\0");
      ServerSettings server =
          ServerSettings.of("pc", proxy.url()).withSecurityMode(SecurityMode.SIGN);
      try (ToolHarness tools =
          ToolHarness.of(Fixtures.core(Fixtures.settings(state).server(server)))) {
        assertThat(
                tools
                    .fails("capability_not_supported", "ReadValue", "nodeId", "i=2259")
                    .get("message")
                    .asText())
            .contains("is a discovery server");
        assertThat(tools.ok("GetEndpoints", "endpointUrl", proxy.url()).has("discoveredServers"))
            .isTrue();
        proxy.disguise(name + "\0\0\0\0", name + "\0\0\0\0");
        assertThat(
                get(Connector.class)
                    .onlyDiscovery(
                        server.url(), RunningCall.of(Caller.LOCAL, Duration.ofSeconds(30))))
            .hasMessageContaining("It knows: " + name + " at opc.tcp://");
      }
    }
  }
}
