package io.github.opcuamcp.core.session;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.internal.host.disk.SharedFiles;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.json.RecordCodec;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.settings.Glob;
import io.github.opcuamcp.core.settings.Rule;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ServerIdentity;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.slf4j.LoggerFactory;

/**
 * Finds the nodes that rules name. A download can give an id to another variable, so the name
 * behind each id is kept from the first time that it is seen, in {@code rule-names.json} in the
 * state folder.
 */
@Internal
public final class RuleNames {
  private static final int VERSION = 1;

  /** By server and then by id, a {@link NodeName#text}. */
  record Stored(int version, Map<String, Map<String, String>> servers) {}

  private record Learnt() {}

  private final List<ServerSettings> servers;
  private final Path file;

  @Inject
  RuleNames(CoreSettings settings) {
    servers = settings.servers();
    file = settings.stateDir().resolve("rule-names.json");
  }

  /**
   * Keeps the names when a session is first used, since a download may come before the first
   * change.
   */
  void learnOnce(UaSession session) {
    for (ServerSettings server : servers) {
      if (server.restricted() && server.name().equalsIgnoreCase(session.name())) {
        session.cached(
            Learnt.class,
            () -> {
              try {
                if (!read(server)
                    .keySet()
                    .containsAll(
                        named(server).filter(Rule::isVolatileId).map(Glob::literal).toList())) {
                  resolve(server, session, true);
                }
              } catch (IOException | ToolException e) {
                LoggerFactory.getLogger(RuleNames.class)
                    .debug("A change will meet this fault too", e);
              }
              return new Learnt();
            });
      }
    }
  }

  private static Stream<Glob> named(ServerSettings server) {
    return Stream.concat(server.write().stream(), server.call().stream())
        .flatMap(rule -> Stream.concat(Stream.of(rule.target()), rule.object().stream()))
        .filter(Glob::isLiteral)
        .distinct();
  }

  /**
   * Each node that a server's rules name without a wildcard, by the rule's text.
   *
   * @param same false for a session that only resembles the server, whose names are not kept
   */
  public Map<String, ServerIdentity.RuleNode> resolve(
      ServerSettings server, UaSession session, boolean same) {
    Map<String, ServerIdentity.RuleNode> nodes = new LinkedHashMap<>();
    Map<Glob, NodeId> ids = new LinkedHashMap<>();
    named(server)
        .forEach(
            glob -> {
              try {
                NodeAddress address = NodeAddress.parse(glob.literal());
                session
                    .find(address)
                    .ifPresentOrElse(
                        id -> ids.put(glob, id),
                        () ->
                            nodes.put(
                                glob.pattern(),
                                unresolved(
                                    address.isPath()
                                        ? "its path leads to no node"
                                        : "the server has no such namespace")));
              } catch (IllegalArgumentException e) {
                nodes.put(glob.pattern(), unresolved("it " + e.getMessage()));
              } catch (ToolException e) {
                if (!e.is(ErrorKind.INVALID_ARGUMENT) && !e.is(ErrorKind.SERVICE)) {
                  throw e;
                }
                nodes.put(glob.pattern(), unresolved(e.getMessage()));
              }
            });
    if (ids.isEmpty()) {
      return nodes;
    }
    Map<NodeId, NodeName> names =
        NodeName.of(session, Maps.filterKeys(ids, Rule::isVolatileId).values());
    Map<String, String> seen = new HashMap<>();
    ids.forEach(
        (glob, id) ->
            Optional.ofNullable(names.get(id))
                .filter(unused -> same && Rule.isVolatileId(glob))
                .ifPresent(name -> seen.put(glob.literal(), name.text())));
    Map<String, String> kept = Map.of();
    Optional<String> unkept = Optional.empty();
    try {
      kept = read(server);
      if (!kept.keySet().containsAll(seen.keySet())) {
        kept = update(server, known -> seen.forEach(known::putIfAbsent));
      }
    } catch (IOException e) {
      unkept =
          Optional.of(
              "the name behind its id cannot be checked, since "
                  + file
                  + " cannot be used: "
                  + e.getMessage());
    }
    for (Map.Entry<Glob, NodeId> each : ids.entrySet()) {
      Glob glob = each.getKey();
      NodeId id = each.getValue();
      Optional<NodeName> name = Optional.ofNullable(names.get(id));
      Optional<String> earlier = Optional.ofNullable(kept.get(glob.literal()));
      Optional<String> fault =
          !Rule.isVolatileId(glob)
              ? Optional.empty()
              : name.isEmpty()
                  ? nameless(server, glob, id, earlier, session)
                  : unkept.or(
                      () ->
                          earlier
                              .filter(text -> !name.get().isStill(text, id, session))
                              .map(
                                  text ->
                                      "its id named "
                                          + text
                                          + ", and now names "
                                          + name.get().text()
                                          + ". If that is meant, run `opcua-mcp rules accept "
                                          + server.name()
                                          + "`"));
      nodes.put(
          glob.pattern(),
          new ServerIdentity.RuleNode(
              Optional.of(session.namespaces().portable(id).toString()),
              name.map(NodeName::text).orElse(""),
              fault));
    }
    return nodes;
  }

  /**
   * An alarm need not be a node, and a server may hide a name. Neither is a fault unless there was
   * a name before.
   */
  private static Optional<String> nameless(
      ServerSettings server, Glob glob, NodeId id, Optional<String> earlier, UaSession session) {
    boolean unknown =
        Stream.concat(server.write().stream(), server.call().stream())
                .anyMatch(rule -> rule.target().equals(glob))
            && Statuses.name(
                    session
                        .read(List.of(Requests.attribute(id, AttributeId.BrowseName)))
                        .get(0)
                        .statusCode())
                .startsWith("BadNodeId");
    return earlier
        .map(text -> "its id named " + text + ", and now names nothing")
        .or(() -> Optional.of("the server has no such node").filter(unused -> unknown));
  }

  private static ServerIdentity.RuleNode unresolved(String fault) {
    return new ServerIdentity.RuleNode(
        Optional.empty(), "", Optional.of(fault.replaceFirst("\\.$", "")));
  }

  /** Takes the names that a server's ids have now as the meant ones. */
  public void accept(ServerSettings server, UaSession session) throws IOException {
    Map<String, ServerIdentity.RuleNode> nodes = resolve(server, session, true);
    update(
        server,
        known ->
            named(server)
                .filter(Rule::isVolatileId)
                .forEach(
                    glob ->
                        Optional.ofNullable(nodes.get(glob.pattern()))
                            .map(ServerIdentity.RuleNode::path)
                            .filter(path -> !path.isEmpty())
                            .ifPresent(path -> known.put(glob.literal(), path))));
  }

  private static String key(ServerSettings server) {
    return server.name().strip().toLowerCase(Locale.ROOT);
  }

  private Map<String, String> read(ServerSettings server) throws IOException {
    return read().servers().getOrDefault(key(server), Map.of());
  }

  private Stored read() throws IOException {
    if (Files.notExists(file)) {
      return new Stored(VERSION, Map.of());
    }
    try {
      JsonNode json = Json.parse(Files.readString(file));
      if (json.path("version").asInt() != VERSION) {
        throw new IOException("it is not of version " + VERSION);
      }
      return RecordCodec.of(Stored.class).read(json, "");
    } catch (IllegalArgumentException | ToolException e) {
      throw new IOException("it is damaged. Check the rules, and delete it", e);
    }
  }

  private Map<String, String> update(ServerSettings server, Consumer<Map<String, String>> change)
      throws IOException {
    return SharedFiles.replace(
        file,
        () -> {
          Map<String, Map<String, String>> all = new TreeMap<>(read().servers());
          Map<String, String> own = new TreeMap<>(all.getOrDefault(key(server), Map.of()));
          change.accept(own);
          all.put(key(server), own);
          return Map.entry(Json.write(Json.of(new Stored(VERSION, all))) + "\n", own);
        });
  }
}
