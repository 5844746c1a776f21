package io.github.opcuamcp.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.session.Clearance;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OidcTest {
  private static final String AUDIENCE = "https://mcp.example/mcp";

  record Nothing() {}

  record Who(String id, boolean onOne, boolean onTwo) {}

  static final class WhoAmI implements Tool<Nothing, Who> {
    @Override
    public ToolSpec spec() {
      return ToolSpec.readOnly("who", "Who", "Tells who calls.");
    }

    @Override
    public Who call(Nothing arguments, ToolCall call) {
      Clearance clearance = Clearance.of(call.caller());
      return new Who(
          call.caller().id(), clearance.allows("plant", "one"), clearance.allows("plant", "two"));
    }
  }

  @TempDir Path folder;
  private final HttpClient http = HttpClient.newHttpClient();
  private volatile JWK key;
  private volatile boolean down;
  private HttpServer login;
  private String issuer;
  private HttpHost host;
  private ToolSet tools;
  private URI endpoint;

  @BeforeEach
  void start() throws Exception {
    key = new ECKeyGenerator(Curve.P_256).keyID("first").generate();
    login = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    issuer = "http://127.0.0.1:" + login.getAddress().getPort() + "/plant";
    publish(
        "/plant/.well-known/openid-configuration",
        () -> Json.object().put("issuer", issuer).put("jwks_uri", issuer + "/keys").toString());
    publish("/plant/keys", () -> new JWKSet(key).toString());
    login.start();
    host =
        HttpHost.builder("127.0.0.1", 0)
            .oidc(issuer, AUDIENCE)
            .scopes(List.of("plant.read"))
            .role("engineer", List.of("one"), List.of("plant"))
            .role("viewer", List.of("two"), List.of())
            .user("anna", HttpHost.tokenSha256("a-token"), List.of("one"), List.of())
            .build();
    tools =
        ToolSet.builder()
            .settings(CoreSettings.builder().stateDir(folder).profiles("test").build())
            .lend(new FakeServer().lend("one"))
            .lend(new FakeServer().lend("two"))
            .add("test", new WhoAmI())
            .add(host)
            .build();
    endpoint = host.start();
  }

  private void publish(String path, Supplier<String> document) {
    login.createContext(
        path,
        exchange -> {
          exchange.sendResponseHeaders(down ? 500 : 200, 0);
          try (OutputStream out = exchange.getResponseBody()) {
            out.write(document.get().getBytes(UTF_8));
          }
        });
  }

  @AfterEach
  void stop() {
    host.close();
    tools.close();
    login.stop(0);
  }

  private JWTClaimsSet.Builder claims() {
    return new JWTClaimsSet.Builder()
        .issuer(issuer)
        .audience(AUDIENCE)
        .subject("anna")
        .expirationTime(in(300))
        .claim("roles", List.of("engineer", "viewer", "other"));
  }

  private static Date in(int seconds) {
    return Date.from(Instant.now().plusSeconds(seconds));
  }

  private static String signed(JWTClaimsSet.Builder claims, JWK key, String type)
      throws JOSEException {
    boolean rsa = key.getKeyType().getValue().equals("RSA");
    var jwt =
        new SignedJWT(
            new JWSHeader.Builder(rsa ? JWSAlgorithm.RS256 : JWSAlgorithm.ES256)
                .keyID(key.getKeyID())
                .type(new JOSEObjectType(type))
                .build(),
            claims.build());
    jwt.sign(rsa ? new RSASSASigner(key.toRSAKey()) : new ECDSASigner(key.toECKey()));
    return jwt.serialize();
  }

  private Client client(String token) {
    return new Client(http, endpoint, token);
  }

  private int status(String token) {
    return client(token).hello("{}").statusCode();
  }

  private int status(JWTClaimsSet.Builder claims) throws JOSEException {
    return status(signed(claims, key, "JWT"));
  }

  @Test
  void takesOnlyTheIssuersTokensForThisHost() throws JOSEException {
    Client anna = client(signed(claims(), key, "at+jwt")).initialize();
    assertThat(anna.call("who"))
        .isEqualTo(ToolHarness.json("{'id':'oidc:anna','onOne':true,'onTwo':false}"));
    assertThat(
            client("a-token")
                .with("Mcp-Session-Id", anna.session())
                .post(anna.toolCall("who"))
                .statusCode())
        .isEqualTo(404);
    assertThat(
            status(
                claims()
                    .claim("roles", null)
                    .claim("realm_access", Map.of("roles", List.of("viewer")))))
        .isEqualTo(200);
    assertThat(status(claims().claim("roles", List.of("other")))).isEqualTo(403);
    assertThat(status(claims().subject(" "))).isEqualTo(403);
    for (JWTClaimsSet.Builder bad :
        List.of(
            claims().audience("other"),
            claims().issuer(issuer + "2"),
            claims().expirationTime(in(-60)),
            claims().expirationTime(null),
            claims().notBeforeTime(in(120)),
            claims().subject(null))) {
      assertThat(status(bad)).as("%s", bad.build()).isEqualTo(401);
    }
    var shared = new SignedJWT(new JWSHeader(JWSAlgorithm.HS256), claims().build());
    shared.sign(new MACSigner(key.toPublicJWK().toJSONString()));
    for (String forged :
        List.of(
            new PlainJWT(claims().build()).serialize(),
            shared.serialize(),
            signed(claims(), new ECKeyGenerator(Curve.P_256).keyID("first").generate(), "JWT"),
            signed(claims(), key, "logout+jwt"))) {
      assertThat(status(forged)).isEqualTo(401);
    }
  }

  @Test
  void followsANewKeyAndDropsTheOld() throws JOSEException {
    JWK old = key;
    assertThat(status(claims())).isEqualTo(200);
    key = new RSAKeyGenerator(2048).keyID("second").generate();
    assertThat(status(claims())).isEqualTo(200);
    assertThat(status(signed(claims().subject("ben"), old, "JWT"))).isEqualTo(401);
  }

  @Test
  void servesTokenUsersWhileTheIssuerIsDown() throws JOSEException {
    down = true;
    assertThat(status(claims())).isEqualTo(503);
    assertThat(status("a-token")).isEqualTo(200);
  }

  @Test
  void tellsClientsWhereToSignIn() {
    String path = "/.well-known/oauth-protected-resource/mcp";
    assertThat(client("").hello("{}").headers().firstValue("WWW-Authenticate").orElseThrow())
        .contains("resource_metadata=\"https://mcp.example" + path + '"');
    JsonNode metadata = Json.parse(client("").get(path).body());
    assertThat(metadata.path("resource").asText()).isEqualTo(AUDIENCE);
    assertThat(metadata.at("/authorization_servers/0").asText()).isEqualTo(issuer);
  }

  @Test
  void aClientLearnsWhichScopesToAskFor() {
    assertThat(
            Json.parse(client("").get("/.well-known/oauth-protected-resource").body())
                .get("scopes_supported"))
        .isEqualTo(ToolHarness.json("['plant.read']"));
    assertThat(client("").post("{}").headers().firstValue("WWW-Authenticate").orElseThrow())
        .contains("scope=\"plant.read\"");
  }

  @Test
  void aWrongAcceptHeaderGetsAPlainMessageAndEventIdsNeverRepeat() {
    Client anna = client("a-token").initialize();
    assertThat(
            Stream.generate(
                    () -> anna.post(anna.toolCall("who")).body().lines().findFirst().orElseThrow())
                .limit(3)
                .toList())
        .allMatch(line -> line.startsWith("id: "))
        .doesNotHaveDuplicates();
    HttpResponse<String> refused = anna.with("Accept", "*/*").post(anna.toolCall("who"));
    assertThat(refused.statusCode()).isEqualTo(406);
    assertThat(refused.body()).contains("text/event-stream").doesNotContain("java");
  }
}
