package io.github.opcuamcp.host.internal.settings;

import static java.util.Objects.requireNonNullElse;

import io.github.opcuamcp.core.json.Durations;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.settings.Glob;
import io.github.opcuamcp.core.settings.Rule;
import io.github.opcuamcp.core.settings.SecurityPolicies;
import io.github.opcuamcp.core.settings.ServerOptions;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.core.settings.UserIdentity;
import io.github.opcuamcp.core.settings.ValueLimits;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Turns the keys of servers and secrets into settings. */
record ServerKeys(Layers layers, Map<String, String> environment) {
  ServerSettings server(String name, Keys.Server keys) {
    String path = "servers." + name;
    Supplier<String> password =
        keys.password().map(place -> secret(path + ".password", "servers", place)).orElse(() -> "");
    UserIdentity identity =
        layers.at(
            path,
            () -> {
              if (keys.username().isPresent() && keys.certificate().isPresent()) {
                throw new IllegalArgumentException(
                    "must have a username or a certificate, not both");
              } else if (keys.password().isPresent()
                  && keys.username().isEmpty()
                  && keys.certificate().isEmpty()) {
                throw new IllegalArgumentException(
                    "must have a username or a certificate to go with its password");
              }
              return keys.username()
                  .<UserIdentity>map(user -> new UserIdentity.Username(user, password))
                  .or(
                      () ->
                          keys.certificate()
                              .map(
                                  file ->
                                      new UserIdentity.Certificate(
                                          layers.path("servers", file), password)))
                  .orElse(new UserIdentity.Anonymous());
            });
    keys.securityPolicy()
        .ifPresent(
            policy ->
                layers.at(path + ".securityPolicy", () -> SecurityPolicies.requireKnown(policy)));
    List<Rule> write =
        rules(
            path + ".write",
            keys.write(),
            rule ->
                Rule.of(
                    rule.node(),
                    new ValueLimits(
                        rule.min(),
                        rule.max(),
                        rule.values().orElse(List.of()),
                        limits(rule.fields()))));
    List<Rule> call =
        rules(
            path + ".call",
            keys.call(),
            rule ->
                new Rule(
                    new Glob(rule.method()),
                    rule.object().map(Glob::new),
                    new ValueLimits(
                        Optional.empty(), Optional.empty(), List.of(), limits(rule.arguments()))));
    ServerOptions options = options(name, keys);
    return layers.at(
        path,
        () ->
            new ServerSettings(
                name,
                keys.url(),
                keys.securityMode(),
                keys.securityPolicy(),
                identity,
                keys.write().isPresent() || keys.call().isPresent(),
                write,
                call,
                options));
  }

  private ServerOptions options(String name, Keys.Server keys) {
    String path = "servers." + name;
    ServerOptions.Builder options = ServerOptions.builder();
    each(
        path + ".tolerate",
        keys.tolerate(),
        key ->
            options.tolerate(
                Settings.oneOf(
                    key, List.of(ServerOptions.Tolerance.values()), ServerOptions.Tolerance::key)));
    each(path + ".locales", keys.locales(), options::locale);
    keys.charset()
        .ifPresent(text -> layers.at(path + ".charset", () -> options.charset(charset(text))));
    keys.timeout()
        .ifPresent(
            text -> layers.at(path + ".timeout", () -> options.timeout(Durations.parse(text))));
    return options.build();
  }

  private void each(String path, List<String> items, Function<String, ?> take) {
    IntStream.range(0, items.size())
        .forEach(i -> layers.at(path + "[" + i + "]", () -> take.apply(items.get(i).strip())));
  }

  private static Charset charset(String name) {
    try {
      return Charset.forName(name.strip());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "cannot be "
              + Json.excerpt(name)
              + ", which is no known character set. Common ones: windows-1252, windows-1250, windows-1251, Shift_JIS, GBK.",
          e);
    }
  }

  private <K> List<Rule> rules(String path, Optional<List<K>> keys, Function<K, Rule> convert) {
    List<K> all = keys.orElse(List.of());
    return IntStream.range(0, all.size())
        .mapToObj(
            i ->
                layers.at(
                    path + "[" + i + "]",
                    () -> convert.apply(all.get(i)).at(layers.origin(path + "[" + i + "]"))))
        .toList();
  }

  private static Map<String, ValueLimits> limits(Map<String, Keys.Limits> keys) {
    Map<String, ValueLimits> limits = new LinkedHashMap<>();
    keys.forEach(
        (name, field) ->
            limits.put(
                name,
                new ValueLimits(
                    field.min(), field.max(), field.values().orElse(List.of()), Map.of())));
    return limits;
  }

  /** A secret is fetched when it is needed, so that one missing does not stop the other servers. */
  Supplier<String> secret(String path, String topKey, Keys.SecretPlace place) {
    return layers.at(
        path,
        () -> {
          if (place.env().isPresent() == place.file().isPresent()) {
            throw new IllegalArgumentException("must have either env or file");
          }
          Optional<Path> file = place.file().map(name -> layers.path(topKey, name));
          return () ->
              file.map(found -> readSecret(path, found))
                  .or(() -> place.env().map(environment::get).filter(text -> !text.isEmpty()))
                  .orElseThrow(
                      () ->
                          ToolException.denied(
                              path
                                  + " names the environment variable "
                                  + place.env().orElseThrow()
                                  + ", which is not set, or empty.",
                              "Set it where the host starts, as under env in the MCP client's settings."));
        });
  }

  private static String readSecret(String path, Path file) {
    try (var text = new BufferedReader(new UnicodeReader(Files.newInputStream(file)))) {
      String secret = requireNonNullElse(text.readLine(), "");
      // Sent as it is, an empty one would count as a failed login, and servers lock users out.
      if (secret.isEmpty()) {
        throw new IOException("its first line is empty");
      }
      return secret;
    } catch (IOException e) {
      throw new ToolException(
              ErrorKind.IO,
              path
                  + " names the file "
                  + file
                  + ", which cannot be used: "
                  + (e instanceof NoSuchFileException
                      ? "it does not exist"
                      : e instanceof CharacterCodingException
                          ? "it is not UTF-8"
                          : e instanceof AccessDeniedException
                              ? "this user may not read it"
                              : e.getMessage())
                  + ".")
          .withHint("It must hold the secret on its first line, in UTF-8.");
    }
  }
}
