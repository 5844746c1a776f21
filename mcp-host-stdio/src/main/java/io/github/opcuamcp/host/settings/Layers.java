package io.github.opcuamcp.host.settings;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.CaseFormat;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.json.RecordCodec;
import io.github.opcuamcp.core.tool.ToolException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Merges the environment, the file and the flags into one tree, and knows where each key came from.
 */
final class Layers {
  private static final Map<String, String> ENVIRONMENT =
      Map.of(
          "profile",
          "OPCUA_MCP_TOOL_PROFILE",
          "allow",
          "OPCUA_MCP_ALLOW",
          "approval",
          "OPCUA_MCP_APPROVAL",
          "transferRoot",
          "OPCUA_MCP_TRANSFER_ROOT",
          "maxTransferBytes",
          "OPCUA_MCP_MAX_TRANSFER_BYTES",
          "maxReplyBytes",
          "OPCUA_MCP_MAX_REPLY_BYTES",
          "stateDir",
          "OPCUA_MCP_STATE_DIR");
  private static final List<String> FLAGS =
      List.of(
          "demo",
          "profile",
          "include",
          "exclude",
          "allow",
          "approval",
          "ask",
          "transfer-root",
          "max-transfer-bytes",
          "max-reply-bytes",
          "state-dir",
          "audit-reads",
          "nodeset",
          "tia-bridge");
  private static final List<String> LISTS =
      List.of("profile", "include", "exclude", "allow", "nodeset", "allowEndpoints");

  private final ObjectNode tree = Json.object();
  private final Map<String, String> origins = new HashMap<>();
  private final Set<String> fromFile = new HashSet<>();
  private Path folder = Path.of("");

  Layers(CommandLine line, Map<String, String> environment) {
    ENVIRONMENT.forEach(
        (key, variable) ->
            Optional.ofNullable(environment.get(variable))
                .filter(value -> !value.isBlank())
                .ifPresent(value -> set(key, TextNode.valueOf(value), variable)));
    line.flag("config")
        .or(
            () ->
                Optional.ofNullable(environment.get("OPCUA_MCP_CONFIG"))
                    .filter(value -> !value.isBlank()))
        .ifPresent(name -> addFile(at("--config", () -> path("config", name))));
    for (String flag : FLAGS) {
      List<String> values = line.flags().getOrDefault(flag, List.of());
      String key = CaseFormat.LOWER_HYPHEN.to(CaseFormat.LOWER_CAMEL, flag);
      if (!values.isEmpty()) {
        set(
            key,
            LISTS.contains(key) ? Json.of(values) : TextNode.valueOf(values.get(0)),
            "--" + flag);
      }
    }
    Set<String> named = new HashSet<>();
    line.flags().getOrDefault("server", List.of()).forEach(server -> addServer(server, named));
    LISTS.stream()
        .filter(key -> tree.path(key).isTextual())
        .forEach(key -> tree.set(key, Json.array().add(tree.get(key))));
  }

  private void set(String key, JsonNode value, String origin) {
    tree.set(key, value);
    fromFile.remove(key);
    origins.keySet().removeIf(path -> path.startsWith(key + "["));
    origins.put(key, origin);
  }

  private void addFile(Path file) {
    folder = requireNonNullElse(file.getParent(), folder);
    SettingsFile.read(file, origins).properties().stream()
        .filter(member -> !member.getValue().isNull() || !tree.has(member.getKey()))
        .forEach(
            member -> {
              tree.set(member.getKey(), member.getValue());
              fromFile.add(member.getKey());
            });
    // A list whose items are all commented out must not come to mean "any".
    if (tree.path("allowEndpoints").isNull()) {
      tree.putArray("allowEndpoints");
    }
    tree.path("secrets")
        .properties()
        .forEach(secret -> requireReference("secrets." + secret.getKey(), secret.getValue()));
    for (Map.Entry<String, JsonNode> server : tree.path("servers").properties()) {
      requireReference(
          "servers." + server.getKey() + ".password", server.getValue().path("password"));
      Stream.of("tolerate", "locales")
          .filter(key -> server.getValue().path(key).isTextual())
          .forEach(
              key ->
                  ((ObjectNode) server.getValue())
                      .set(key, Json.array().add(server.getValue().get(key))));
      // Rules that are all commented out must not open the server.
      Stream.of("write", "call")
          .filter(rules -> server.getValue().path(rules).isNull())
          .forEach(rules -> ((ObjectNode) server.getValue()).putArray(rules));
    }
  }

  /** Checked apart, since the usual message for a wrong type would show the value. */
  private void requireReference(String path, JsonNode secret) {
    if (!secret.isMissingNode() && !secret.isObject()) {
      throw fault(
          path, path + " must say where the secret is kept, as {env: VARIABLE} or {file: PATH}.");
    }
  }

  private void addServer(String flag, Set<String> named) {
    String[] parts = flag.split("=", 2);
    if (parts.length < 2
        || parts[0].isBlank()
        || parts[0].contains("://")
        || !named.add(parts[0].toLowerCase(Locale.ROOT))) {
      throw new UsageException(
          "--server must be NAME=URL with a name of its own, such as line1=opc.tcp://10.0.0.5:4840.");
    }
    ObjectNode servers =
        tree.path("servers") instanceof ObjectNode known ? known : tree.putObject("servers");
    String name =
        servers
            .propertyStream()
            .map(Map.Entry::getKey)
            .filter(parts[0]::equalsIgnoreCase)
            .findFirst()
            .orElse(parts[0]);
    ObjectNode server =
        servers.path(name) instanceof ObjectNode known ? known : servers.putObject(name);
    if (!server.path("url").asText().equals(parts[1])) {
      // The rules stay, but credentials and tolerances hold only for the address that they were
      // written down for.
      server
          .put("url", parts[1])
          .remove(List.of("username", "password", "certificate", "tolerate"));
    }
    origins.put("servers." + name + ".url", "--server");
  }

  <T> T read(Class<T> type) {
    try {
      return RecordCodec.of(type).read(tree, "");
    } catch (ToolException e) {
      throw fault(
          e.details().path("argument").asText(),
          e.getMessage() + e.hint().map(hint -> ". " + hint).orElse(""));
    }
  }

  /** Runs a step whose {@link IllegalArgumentException} is about the key at this path. */
  <T> T at(String path, Supplier<T> step) {
    try {
      return step.get();
    } catch (IllegalArgumentException e) {
      throw fault(path, path + " " + e.getMessage());
    }
  }

  private UsageException fault(String path, String message) {
    String origin =
        origins.keySet().stream()
            .filter(known -> !known.isEmpty() && path.startsWith(known))
            .max(Comparator.comparingInt(String::length))
            .map(origins::get)
            .orElse("settings");
    // A refused URL is quoted, and may have a password in it.
    return new UsageException(
        origin + ": " + message.replaceAll("(?s)(\\(got \"\\S*?://).*@", "$1***@"));
  }

  /**
   * A path from the file is relative to the file. MCP clients run no shell, so ~ is expanded here.
   */
  Path path(String key, String text) {
    Path path =
        text.startsWith("~/")
            ? Path.of(System.getProperty("user.home"), text.substring(2))
            : Path.of(text);
    return (fromFile.contains(key) ? folder.resolve(path) : path).toAbsolutePath().normalize();
  }
}
