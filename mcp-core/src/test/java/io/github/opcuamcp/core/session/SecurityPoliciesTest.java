package io.github.opcuamcp.core.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.core.settings.Permission;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.demo.plant.PlantOptions;
import io.github.opcuamcp.demo.plant.PlantSecurity;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.security.Security;
import java.security.Signature;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.spec.OAEPParameterSpec;
import javax.crypto.spec.PSource;
import org.eclipse.milo.opcua.sdk.server.EndpointConfig;
import org.eclipse.milo.opcua.sdk.server.OpcUaServer;
import org.eclipse.milo.opcua.sdk.server.OpcUaServerConfig;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.UaException;
import org.eclipse.milo.opcua.stack.core.security.SecurityAlgorithm;
import org.eclipse.milo.opcua.stack.core.security.SecurityPolicy;
import org.eclipse.milo.opcua.stack.core.types.enumerated.MessageSecurityMode;
import org.eclipse.milo.opcua.stack.core.types.enumerated.UserTokenType;
import org.eclipse.milo.opcua.stack.core.types.structured.EndpointDescription;
import org.eclipse.milo.opcua.stack.core.types.structured.UserTokenPolicy;
import org.eclipse.milo.opcua.stack.transport.server.tcp.OpcTcpServerTransport;
import org.eclipse.milo.opcua.stack.transport.server.tcp.OpcTcpServerTransportConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecurityPoliciesTest {
  static final PlantSecurity SERVER =
      PlantSecurity.generate("127.0.0.1", "operator", "pw", certificate -> true);
  static final List<SecurityPolicy> POLICIES =
      Stream.of(SecurityPolicy.values()).filter(policy -> policy != SecurityPolicy.None).toList();

  @TempDir Path state;

  /** The demo plant's identity and logins, with an endpoint for every policy. */
  private static OpcUaServer serve(DemoPlant plant, int port) throws Exception {
    Set<EndpointConfig> endpoints = new HashSet<>();
    for (SecurityPolicy policy : POLICIES) {
      endpoints.add(
          EndpointConfig.newBuilder()
              .setBindAddress("127.0.0.1")
              .setHostname("127.0.0.1")
              .setBindPort(port)
              .setCertificate(SERVER.certificate())
              .setSecurityPolicy(policy)
              .setSecurityMode(MessageSecurityMode.SignAndEncrypt)
              .addTokenPolicy(
                  new UserTokenPolicy("user", UserTokenType.UserName, null, null, policy.getUri()))
              .build());
    }
    return new OpcUaServer(
            OpcUaServerConfig.copy(plant.server().getConfig()).setEndpoints(endpoints).build(),
            profile -> new OpcTcpServerTransport(OpcTcpServerTransportConfig.newBuilder().build()))
        .startup()
        .get();
  }

  @Test
  void everyPolicyLogsInAndTheStrongestIsTheDefault() throws Exception {
    try (DemoPlant plant = DemoPlant.start(PlantOptions.DEFAULT.withSecurity(SERVER))) {
      int port = DemoPlant.freePort();
      String url = "opc.tcp://127.0.0.1:" + port;
      OpcUaServer server = serve(plant, port);
      int providers = Security.getProviders().length;
      try (var tools =
          ToolHarness.of(
              Fixtures.core(Fixtures.settings(state).allowEndpoint(url).allow(Permission.TRUST)))) {
        Function<String, String> connect =
            policy -> {
              tools.ok(
                  "Connect",
                  "endpointUrl",
                  url,
                  "autoAcceptCerts",
                  true,
                  "username",
                  "operator",
                  "password",
                  "pw",
                  "securityPolicy",
                  policy);
              return tools.ok("GetConnectionStatus").at("/sessions/0/securityPolicyUri").asText();
            };
        assertThat(connect.apply("")).isEqualTo(SecurityPolicy.Aes256_Sha256_RsaPss.getUri());
        for (SecurityPolicy policy : POLICIES) {
          assertThat(connect.apply(policy.name().replace("_", ""))).isEqualTo(policy.getUri());
        }
        assertThat(
                tools
                    .fails("capability_not_supported", "Connect", "endpointUrl", url)
                    .get("hint")
                    .asText())
            .startsWith("The server wants a login");
      } finally {
        server.shutdown().get();
      }
      assertThat(Security.getProviders()).hasSize(providers);
    }
  }

  /** Client and server above share our provider, so the JDK is the second opinion. */
  @Test
  void theAlgorithmsHaveTheStandardsParameters() throws Exception {
    byte[] data = {1, 2, 3};
    try (RsaPssProvider provider = RsaPssProvider.install()) {
      Signature ours =
          Signature.getInstance(SecurityAlgorithm.RsaSha256Pss.getTransformation(), provider);
      ours.initSign(SERVER.keys().getPrivate());
      ours.update(data);
      Signature theirs = Signature.getInstance("RSASSA-PSS");
      theirs.setParameter(new PSSParameterSpec("SHA-256", "MGF1", MGF1ParameterSpec.SHA256, 32, 1));
      theirs.initVerify(SERVER.certificate().getPublicKey());
      theirs.update(data);
      assertThat(theirs.verify(ours.sign())).isTrue();

      Cipher encrypt = Cipher.getInstance(SecurityAlgorithm.RsaOaepSha256.getTransformation());
      encrypt.init(Cipher.ENCRYPT_MODE, SERVER.keys().getPublic());
      Cipher decrypt = Cipher.getInstance("RSA/ECB/OAEPPadding");
      decrypt.init(
          Cipher.DECRYPT_MODE,
          SERVER.keys().getPrivate(),
          new OAEPParameterSpec(
              "SHA-256", "MGF1", MGF1ParameterSpec.SHA256, PSource.PSpecified.DEFAULT));
      assertThat(decrypt.doFinal(encrypt.doFinal(data))).isEqualTo(data);
    }
  }

  @Test
  void aServerThatHangsUpOnTheSecureChannelIsNotCalledUnreachable() {
    ToolException error =
        ConnectFailures.refused(
            Target.of(ServerSettings.of("a", "opc.tcp://a.invalid")),
            new EndpointDescription(
                null,
                null,
                null,
                MessageSecurityMode.Sign,
                SecurityPolicy.Basic256Sha256.getUri(),
                null,
                null,
                null),
            Path.of("ours.der"),
            new ExecutionException(
                new UaException(StatusCodes.Bad_ConnectionClosed, "connection closed")));
    assertThat(error).hasMessageContaining("no session came about with Sign Basic256Sha256");
    assertThat(error.hint().orElseThrow()).contains("trusts ours.der");
  }
}
