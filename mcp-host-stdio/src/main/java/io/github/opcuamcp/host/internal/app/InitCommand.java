package io.github.opcuamcp.host.internal.app;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import io.github.opcuamcp.core.approval.ApprovalRequest;
import io.github.opcuamcp.core.internal.ua.pki.ClientCertificate;
import io.github.opcuamcp.core.internal.ua.pki.ServerCertificate;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.json.Spelling;
import io.github.opcuamcp.core.session.Connector;
import io.github.opcuamcp.core.session.Target;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.settings.EndpointUrl;
import io.github.opcuamcp.core.settings.SecurityMode;
import io.github.opcuamcp.core.settings.ServerOptions;
import io.github.opcuamcp.core.settings.UserIdentity;
import io.github.opcuamcp.host.internal.settings.CommandLine;
import io.github.opcuamcp.host.internal.settings.Misuse;
import io.github.opcuamcp.host.internal.settings.OwnCommand;
import io.github.opcuamcp.host.internal.settings.Settings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.types.structured.EndpointDescription;

/**
 * {@code init URL}: from an address to a working MCP client. It never overwrites a settings file.
 */
final class InitCommand {
  private InitCommand() {}

  static int run(CommandLine line, Shell shell) throws IOException {
    EndpointUrl url = TrustCommand.url(line.operands(1, 1, "init URL [FLAGS]").get(0), ".");
    Path file =
        Path.of(
                line.flag("config")
                    .or(() -> Optional.ofNullable(shell.environment().get("OPCUA_MCP_CONFIG")))
                    .orElse("opcua-mcp.yaml"))
            .toAbsolutePath()
            .normalize();
    boolean exists = Files.exists(file);
    Map<String, String> environment = new HashMap<>(shell.environment());
    environment.remove("OPCUA_MCP_CONFIG");
    String name = line.flag("name").orElse("plant");
    Optional<String> passwordVariable =
        line.flag("username").map(unused -> line.flag("password-env").orElse("OPCUA_PASSWORD"));
    ServerOptions options = tolerances(line);
    Path stateDir;
    try (var host =
        new App(
            Settings.of(
                exists
                    ? line.with("config", file.toString())
                    : outsideAppData(line.without("config"), environment),
                environment))) {
      stateDir = host.settings().stateDir();
      Optional<String> password =
          passwordVariable.map(shell.environment()::get).filter(text -> !text.isEmpty());
      SecurityMode mode = chooseMode(host, url, line.flag("security-mode"), shell);
      UserIdentity identity =
          line.flag("username")
              .<UserIdentity>map(user -> new UserIdentity.Username(user, () -> password.orElse("")))
              .orElse(new UserIdentity.Anonymous());
      var target =
          new Target(url, Optional.of(mode), Optional.empty(), identity, Optional.empty(), options);
      Optional<ServerCertificate> certificate =
          host.get(Connector.class).certificate(target, Shell.call());
      if (certificate.isPresent()
          && !TrustCommand.settle(
              host, url, certificate.get(), options, line.flag("thumbprint"), shell)) {
        return 1;
      }
      ClientCertificate ours = host.get(ClientCertificate.class);
      ours.load();
      shell.out().println("Our certificate, for the server's trust list: " + ours.exportPath());

      String server =
          "  "
              + quoted(name)
              + ":\n    url: "
              + quoted(url.toString())
              + "\n    securityMode: "
              + mode.key()
              + "\n"
              + line.flag("username")
                  .map(
                      user ->
                          "    username: "
                              + quoted(user)
                              + "\n    password: {env: "
                              + quoted(passwordVariable.orElseThrow())
                              + "}\n")
                  .orElse("")
              + (options.tolerances().isEmpty()
                  ? ""
                  : "    tolerate: "
                      + options.tolerances().stream().map(ServerOptions.Tolerance::key).toList()
                      + "\n");
      if (!exists) {
        // A login without the password would count as a failed one, and servers lock users out.
        Tailoring tailoring =
            passwordVariable.isPresent() && password.isEmpty()
                ? Tailoring.unseen(
                    "The variable " + passwordVariable.get() + " is not set.", line, shell)
                : Tailoring.of(host, target, line, shell);
        Files.createDirectories(requireNonNull(file.getParent()));
        Files.writeString(
            file,
            "# Everything is read-only until a server has write or call rules.\nstateDir: "
                + quoted(host.settings().stateDir().toString())
                + "\n# The plant's zone, in which days and shifts are counted. This is the computer's.\ntimeZone: "
                + quoted(ZoneId.systemDefault().getId())
                + "\n"
                + tailoring.top()
                + "servers:\n"
                + server
                + tailoring.server()
                + "    # write:\n    #   - {node: \"nsu=urn:line1;s=Oven.Setpoint\", min: 0, max: 250}\n",
            StandardOpenOption.CREATE_NEW);
        shell.out().println("Wrote " + file);
      } else if (host.settings().servers().stream().noneMatch(known -> known.url().equals(url))) {
        shell
            .out()
            .println(file + " exists and was left as it is. Add this under servers:\n\n" + server);
      }
    }
    printSnippet(file, stateDir, passwordVariable, shell);
    return 0;
  }

  /**
   * A chat client from the Microsoft Store gets a private copy of what it creates under AppData, so
   * {@code approve} would not find its questions there. A folder that is in use already stays.
   */
  private static CommandLine outsideAppData(CommandLine line, Map<String, String> environment) {
    boolean moves =
        File.separatorChar == '\\'
            && line.flag("state-dir").isEmpty()
            && !environment.containsKey("OPCUA_MCP_STATE_DIR")
            && !Files.exists(CoreSettings.builder().build().stateDir().resolve("pki"));
    return moves
        ? line.with("state-dir", Path.of(System.getProperty("user.home"), ".opcua-mcp").toString())
        : line;
  }

  private static ServerOptions tolerances(CommandLine line) {
    Map<String, ServerOptions.Tolerance> known =
        Maps.uniqueIndex(List.of(ServerOptions.Tolerance.values()), ServerOptions.Tolerance::key);
    ServerOptions.Builder options = ServerOptions.builder();
    for (String key :
        Splitter.on(',').trimResults().omitEmptyStrings().split(line.flag("tolerate").orElse(""))) {
      options.tolerate(
          Optional.ofNullable(known.get(key))
              .orElseThrow(
                  () ->
                      new Misuse(
                          "--tolerate cannot be "
                              + Json.excerpt(key)
                              + ". "
                              + Spelling.hint(key, known.keySet()))));
    }
    return options.build();
  }

  private static SecurityMode chooseMode(
      App host, EndpointUrl url, Optional<String> asked, Shell shell) {
    Optional<SecurityMode> chosen =
        asked.map(
            text ->
                Stream.of(SecurityMode.values())
                    .filter(mode -> mode.key().equalsIgnoreCase(text))
                    .findFirst()
                    .orElseThrow(
                        () -> new Misuse("--security-mode must be None, Sign or SignAndEncrypt.")));
    List<EndpointDescription> endpoints = host.get(Connector.class).endpoints(url, Shell.call());
    if (Connector.isDiscoveryServer(endpoints)) {
      throw host.get(Connector.class).onlyDiscovery(url, Shell.call());
    }
    shell.out().println(url + " offers:");
    endpoints.stream()
        .map(Connector::describe)
        .distinct()
        .forEach(text -> shell.out().println("  " + ApprovalRequest.visible(text)));
    SecurityMode mode =
        chosen
            .or(
                () ->
                    Stream.of(SecurityMode.values())
                        .filter(
                            known ->
                                endpoints.stream()
                                    .anyMatch(
                                        endpoint ->
                                            known
                                                .key()
                                                .equals(
                                                    String.valueOf(endpoint.getSecurityMode()))))
                        .max(Comparator.naturalOrder()))
            .orElse(SecurityMode.SIGN_AND_ENCRYPT);
    shell
        .out()
        .println(
            "Using "
                + mode.key()
                + (mode == SecurityMode.NONE
                    ? ": anyone on the network can read and alter this traffic."
                    : "."));
    return mode;
  }

  /** A JSON string is a YAML string too. */
  private static String quoted(String text) {
    return Json.write(TextNode.valueOf(text));
  }

  private static void printSnippet(
      Path file, Path stateDir, Optional<String> passwordVariable, Shell shell) {
    List<String> command = new ArrayList<>(OwnCommand.asStarted());
    command.addAll(
        List.of(
            "--config",
            file.toString(),
            "--state-dir",
            stateDir.toString(),
            "--max-reply-bytes",
            "50000"));
    ObjectNode server =
        Json.object()
            .put("command", command.get(0))
            .set("args", Json.of(command.subList(1, command.size())));
    passwordVariable.ifPresent(variable -> server.putObject("env").put(variable, "THE PASSWORD"));
    shell
        .out()
        .printf(
            "%nFor Claude Desktop (claude_desktop_config.json) and Claude Code (.mcp.json). In VS Code's mcp.json, write \"servers\" for \"mcpServers\".%n%n%s%n%nNext: %s%n",
            Json.object().set("mcpServers", Json.object().set("opcua", server)).toPrettyString(),
            OwnCommand.line("doctor", "--config", file.toString()));
  }
}
