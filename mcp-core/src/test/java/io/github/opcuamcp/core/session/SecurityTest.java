package io.github.opcuamcp.core.session;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.core.settings.ApprovalMode;
import io.github.opcuamcp.core.settings.Permission;
import io.github.opcuamcp.core.settings.SecurityMode;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.core.settings.UserIdentity;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.demo.plant.PlantOptions;
import io.github.opcuamcp.demo.plant.PlantSecurity;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The plant advertises a host that cannot be reached, as one behind NAT does. */
class SecurityTest {
  static final Set<X509Certificate> seen = ConcurrentHashMap.newKeySet();
  static volatile boolean plantTrustsUs;
  static PlantSecurity security;
  static DemoPlant plant;
  @TempDir Path state;

  @BeforeAll
  static void start() {
    security =
        PlantSecurity.generate(
            "plant.invalid",
            "operator",
            "pässword",
            certificate -> {
              seen.add(certificate);
              return plantTrustsUs;
            });
    plant = DemoPlant.start(PlantOptions.DEFAULT.withSecurity(security));
  }

  @AfterAll
  static void stop() {
    plant.close();
  }

  @BeforeEach
  void reset() {
    plantTrustsUs = true;
    seen.clear();
  }

  private void trust(X509Certificate certificate) throws Exception {
    Files.write(
        Files.createDirectories(state.resolve("pki/trusted/127.0.0.1_" + plant.port()))
            .resolve("plant.der"),
        certificate.getEncoded());
  }

  private ToolHarness configured(UnaryOperator<ServerSettings> how) {
    return ToolHarness.of(
        Fixtures.core(
            Fixtures.settings(state).server(how.apply(ServerSettings.of("plant", plant.url())))));
  }

  /** The tool waits only briefly, and making our key can take longer on a busy machine. */
  private static JsonNode status(ToolHarness tools) {
    return Stream.generate(() -> tools.ok("GetConnectionStatus").at("/sessions/0"))
        .limit(5)
        .filter(session -> !session.path("reason").asText().contains("has not answered yet"))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void nobodyIsTrustedAtFirstAndARefusalDoesNotFallBack() throws Exception {
    try (ToolHarness tools = configured(server -> server)) {
      JsonNode error = tools.fails("untrusted_certificate", "ReadValue", "nodeId", "i=2258");
      assertThat(error.at("/details/refusedBy").asText()).isEqualTo("client");
      assertThat(error.get("hint").asText())
          .contains("opcua-mcp trust " + plant.url() + " --state-dir \"" + state);
      assertThat(plant.sessionCount()).isZero();
      trust(security.certificate());
      assertThat(status(tools).get("securityMode").asText()).isEqualTo("SignAndEncrypt");
    }
  }

  @Test
  void anotherCertificateAtATrustedAddressIsRefused() throws Exception {
    trust(PlantSecurity.generate("plant.invalid", "", "", certificate -> true).certificate());
    try (ToolHarness tools = configured(server -> server)) {
      assertThat(status(tools).get("reason").asText())
          .contains("differs from the one that was trusted");
    }
  }

  @Test
  void aCertificateTrustedForAnotherAddressMustNameThisHost() throws Exception {
    Files.write(
        Files.createDirectories(state.resolve("pki/trusted/other_4840")).resolve("plant.der"),
        security.certificate().getEncoded());
    try (ToolHarness tools = configured(server -> server)) {
      assertThat(
              tools
                  .fails("untrusted_certificate", "ReadValue", "nodeId", "i=2258")
                  .get("statusCode")
                  .asText())
          .isEqualTo("BadCertificateHostNameInvalid");
    }
  }

  @Test
  void theServersRefusalNamesOurCertificateWhichSurvivesARestart() throws Exception {
    trust(security.certificate());
    plantTrustsUs = false;
    try (ToolHarness tools = configured(server -> server)) {
      JsonNode error = tools.fails("untrusted_certificate", "ReadValue", "nodeId", "i=2258");
      assertThat(error.at("/details/refusedBy").asText()).isEqualTo("server");
      assertThat(error.get("hint").asText()).contains("opcua-mcp.der");
    }
    plantTrustsUs = true;
    try (ToolHarness tools = configured(server -> server.withSecurityMode(SecurityMode.SIGN))) {
      assertThat(status(tools).get("securityMode").asText()).isEqualTo("Sign");
    }
    assertThat(seen).hasSize(1);
    assertThat(seen.iterator().next().getEncoded())
        .isEqualTo(Files.readAllBytes(state.resolve("pki/own/opcua-mcp.der")));
  }

  @Test
  void aPasswordGoesOnlyToATrustedServerEvenWithoutChannelSecurity() throws Exception {
    var password = new AtomicReference<>("wrong");
    try (ToolHarness tools =
        configured(
            server ->
                server
                    .withSecurityMode(SecurityMode.NONE)
                    .withIdentity(new UserIdentity.Username("operator", password::get)))) {
      tools.fails("untrusted_certificate", "ReadValue", "nodeId", "i=2258");
      trust(security.certificate());
      assertThat(tools.fails("denied", "ReadValue", "nodeId", "i=2258").toString())
          .contains("refused the login as operator")
          .doesNotContain("wrong");
      assertThat(plant.sessionCount()).as("a failed login leaves no session").isZero();
      password.set("pässword");
      assertThat(status(tools).get("authType").asText()).isEqualTo("Username");
    }
  }

  @Test
  void aUserCertificateLogsIn() throws Exception {
    trust(security.certificate());
    PlantSecurity user = PlantSecurity.generate("user.invalid", "", "", certificate -> true);
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    store.setKeyEntry(
        "user",
        user.keys().getPrivate(),
        "pin".toCharArray(),
        new X509Certificate[] {user.certificate()});
    try (OutputStream out = Files.newOutputStream(state.resolve("user.p12"))) {
      store.store(out, "pin".toCharArray());
    }
    try (ToolHarness tools =
        configured(
            server ->
                server.withIdentity(
                    new UserIdentity.Certificate(state.resolve("user.p12"), () -> "pin")))) {
      assertThat(status(tools).get("authType").asText()).isEqualTo("Certificate");
      assertThat(seen).contains(user.certificate());
    }
  }

  @Test
  void connectCannotLeaveTheListReplaceASessionOrLowerItsSecurity() throws Exception {
    try (ToolHarness tools = configured(server -> server)) {
      String elsewhere = "opc.tcp://127.0.0.1:" + DemoPlant.freePort();
      tools.fails("denied", "Connect", "endpointUrl", elsewhere);
      tools.fails("denied", "GetEndpoints", "endpointUrl", elsewhere);
      tools.fails(
          "denied", "Connect", "endpointUrl", plant.url(), "name", "PLANT", "securityMode", "none");
      tools.fails(
          "denied", "Connect", "endpointUrl", plant.url(), "name", "other", "securityMode", "Sign");
      tools.fails(
          "denied",
          "Connect",
          "endpointUrl",
          plant.url(),
          "name",
          "other",
          "securityPolicy",
          "None");
    }
  }

  @Test
  void acceptingACertificateNeedsAPersonOrThePermissionAndIsNotStored() {
    Object[] arguments = {
      "endpointUrl",
      plant.url(),
      "autoAcceptCerts",
      true,
      "username",
      "operator",
      "password",
      "pässword"
    };
    List<String> questions = new ArrayList<>();
    try (var tools =
        ToolHarness.of(
            Fixtures.core(
                Fixtures.settings(state).allowEndpoint(plant.url()).approval(ApprovalMode.OFF)))) {
      tools.fails("approval_required", "Connect", arguments);
      tools.with(tools.context().withAsker(request -> false)).fails("denied", "Connect", arguments);
      assertThat(
              tools
                  .with(tools.context().withAsker(request -> questions.add(request.question())))
                  .ok("Connect", arguments)
                  .get("isConnected")
                  .asBoolean())
          .isTrue();
      assertThat(questions)
          .singleElement()
          .asString()
          .contains("Thumbprint: ")
          .doesNotContain("pässword");
      tools.fails("untrusted_certificate", "Connect", "endpointUrl", plant.url());
      // The failed Connect under the same name left the working session alone.
      tools.ok("ReadValue", "nodeId", "i=2258");
    }
    try (var tools =
        ToolHarness.of(
            Fixtures.core(
                Fixtures.settings(state).allowEndpoint(plant.url()).allow(Permission.TRUST)))) {
      tools.ok("Connect", arguments);
    }
  }

  @Test
  void aSessionBelongsToTheCallerWhoOpenedIt() {
    try (var tools =
        ToolHarness.of(Fixtures.core(Fixtures.settings(state).allowEndpoint(plant.url())))) {
      tools
          .as("ada")
          .ok("Connect", "endpointUrl", plant.url(), "securityMode", "None", "name", "mine");
      tools
          .as("bob")
          .fails("invalid_argument", "ReadValue", "nodeId", "i=2258", "sessionName", "mine");
      assertThat(tools.as("bob").ok("Disconnect", "name", "mine").get("disconnected").asBoolean())
          .isFalse();
      assertThat(plant.sessionCount()).isOne();
      assertThat(tools.as("ada").ok("Disconnect").get("disconnected").asBoolean()).isTrue();
      assertThat(plant.sessionCount()).isZero();
    }
  }
}
