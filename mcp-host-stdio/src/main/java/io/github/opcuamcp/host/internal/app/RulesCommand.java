package io.github.opcuamcp.host.internal.app;

import io.github.opcuamcp.core.approval.ApprovalRequest;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.json.Spelling;
import io.github.opcuamcp.core.session.RuleNames;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.core.tool.ServerIdentity;
import io.github.opcuamcp.host.internal.settings.CommandLine;
import io.github.opcuamcp.host.internal.settings.Misuse;
import io.github.opcuamcp.host.internal.settings.Settings;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** {@code rules}: shows what each rule names on the server now, and accepts an id's new meaning. */
final class RulesCommand {
  private static final String USAGE = "rules [accept] SERVER";

  private RulesCommand() {}

  static int run(CommandLine line, Shell shell) throws IOException {
    List<String> operands = line.operands(1, 2, USAGE);
    String name = operands.get(operands.size() - 1);
    if (operands.size() == 2 && !operands.get(0).equals("accept")) {
      throw new Misuse("Usage: opcua-mcp " + USAGE);
    }
    try (var host = new App(Settings.of(line, shell.environment()))) {
      List<ServerSettings> servers = host.settings().servers();
      ServerSettings server =
          servers.stream()
              .filter(known -> known.name().equalsIgnoreCase(name))
              .findFirst()
              .orElseThrow(
                  () ->
                      new Misuse(
                          "There is no server "
                              + Json.excerpt(name)
                              + ". "
                              + Spelling.hint(
                                  name, servers.stream().map(ServerSettings::name).toList())));
      Supplier<UaSession> session =
          () -> host.get(Sessions.class).borrow(Optional.of(server.name()), Shell.call());
      if (operands.size() == 2) {
        host.get(RuleNames.class).accept(server, session.get());
      }
      ServerIdentity identity = session.get().identity();
      new TreeMap<>(identity.ruleNodes())
          .forEach(
              (text, node) ->
                  node.id()
                      .filter(unused -> node.fault().isEmpty())
                      .ifPresent(
                          id ->
                              shell
                                  .out()
                                  .println(
                                      ApprovalRequest.visible(
                                          text
                                              + " is "
                                              + (node.path().isEmpty() ? id : node.path())))));
      List<String> faults = faults(server, identity);
      faults.forEach(fault -> shell.out().println(ApprovalRequest.visible(fault)));
      return faults.isEmpty() ? 0 : 1;
    }
  }

  static List<String> faults(ServerSettings server, ServerIdentity identity) {
    return Stream.concat(server.write().stream(), server.call().stream())
        .flatMap(rule -> rule.fault(identity::faultOf).stream())
        .toList();
  }
}
