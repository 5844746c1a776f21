package io.github.opcuamcp.host.settings;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.json.Spelling;
import io.github.opcuamcp.core.settings.ApprovalMode;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.settings.Permission;
import io.github.opcuamcp.core.settings.ProfileSet;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Everything that the operator has set.
 *
 * @param core lacks only the profiles, and the simulators of {@code --demo}
 * @param profiles empty for the default
 * @param approval empty unless the operator chose a mode
 * @param tia the file's {@code tia} section, which that pack reads
 * @param environment empty under {@code --no-env}
 */
public record HostSettings(
    CoreSettings.Builder core,
    boolean demo,
    Optional<ProfileSet> profiles,
    Optional<ApprovalMode> approval,
    List<Path> nodeSets,
    Optional<String> tiaBridge,
    ObjectNode tia,
    Map<String, String> environment) {
  private static final List<String> PROFILES =
      List.of("core", "gms", "schemas", "history", "tia", "full");

  public static HostSettings of(CommandLine line, Map<String, String> processEnvironment) {
    Map<String, String> environment = line.isOn("no-env") ? Map.of() : processEnvironment;
    var layers = new Layers(line, environment);
    Keys keys = layers.read(Keys.class);
    CoreSettings.Builder core = CoreSettings.builder().auditReads(keys.auditReads());
    words(keys.include()).forEach(core::include);
    words(keys.exclude()).forEach(core::exclude);
    words(keys.allow())
        .forEach(
            name ->
                core.allow(
                    layers.at(
                        "allow",
                        () -> oneOf(name, List.of(Permission.values()), Permission::key))));
    Optional<ApprovalMode> approval =
        keys.approval()
            .map(
                name ->
                    layers.at(
                        "approval",
                        () -> oneOf(name, List.of(ApprovalMode.values()), ApprovalMode::key)));
    approval.ifPresent(core::approval);
    keys.ask()
        .ifPresent(
            way ->
                core.askAtTerminal(
                    layers
                        .at("ask", () -> oneOf(way, List.of("client", "terminal"), known -> known))
                        .equals("terminal")));
    keys.transferRoot()
        .ifPresent(
            folder ->
                layers.at(
                    "transferRoot", () -> core.transferRoot(layers.path("transferRoot", folder))));
    keys.stateDir()
        .ifPresent(
            folder -> layers.at("stateDir", () -> core.stateDir(layers.path("stateDir", folder))));
    keys.maxTransferBytes()
        .ifPresent(bytes -> layers.at("maxTransferBytes", () -> core.maxTransferBytes(bytes)));
    keys.maxReplyBytes()
        .ifPresent(bytes -> layers.at("maxReplyBytes", () -> core.maxReplyBytes(bytes)));

    var servers = new ServerKeys(layers, environment);
    keys.servers()
        .forEach(
            (name, server) ->
                layers.at(
                    "servers." + name,
                    () ->
                        core.server(servers.server(name, server), servers.options(name, server))));
    boolean open = keys.servers().isEmpty() && !keys.demo();
    keys.allowEndpoints()
        .orElse(open ? List.of("*") : List.of())
        .forEach(glob -> layers.at("allowEndpoints", () -> core.allowEndpoint(glob)));
    Map<String, Supplier<String>> secrets = new HashMap<>();
    keys.secrets()
        .forEach(
            (name, place) ->
                secrets.put(name, servers.secret("secrets." + name, "secrets", place)));
    core.secrets(name -> Optional.ofNullable(secrets.get(name)).map(Supplier::get));

    Optional<ProfileSet> profiles =
        keys.profile()
            .map(
                names ->
                    layers.at(
                        "profile",
                        () -> {
                          ProfileSet parsed = ProfileSet.parse(String.join(",", names));
                          parsed.names().forEach(name -> oneOf(name, PROFILES, known -> known));
                          return parsed;
                        }));
    return new HostSettings(
        core,
        keys.demo(),
        profiles,
        approval,
        keys.nodeset().stream()
            .map(file -> layers.at("nodeset", () -> layers.path("nodeset", file)))
            .toList(),
        keys.tiaBridge(),
        keys.tia().orElse(Json.object()),
        environment);
  }

  private static List<String> words(List<String> lists) {
    return lists.stream()
        .flatMap(list -> Stream.of(list.split("[,\\s]+")))
        .filter(word -> !word.isEmpty())
        .toList();
  }

  static <T> T oneOf(String name, List<T> choices, Function<T, String> key) {
    return choices.stream()
        .filter(choice -> key.apply(choice).equalsIgnoreCase(name.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "cannot be "
                        + Json.excerpt(name)
                        + ". "
                        + Spelling.hint(name, choices.stream().map(key).toList())));
  }
}
