package io.github.opcuamcp.host.internal.app;

import static java.util.Objects.requireNonNullElse;

import io.github.opcuamcp.core.internal.host.command.Printable;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.host.internal.settings.CommandLine;
import io.github.opcuamcp.host.internal.settings.Misuse;
import io.github.opcuamcp.host.internal.settings.Syntax;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Properties;

/** Runs a command. Exit codes: 0 for success, 1 for a failure, 2 for misuse. */
public final class Commands {
  private Commands() {}

  public static String version() {
    return requireNonNullElse(Commands.class.getPackage().getImplementationVersion(), "unpackaged");
  }

  /** Reports every failure on standard error. */
  public static int run(List<String> arguments, Shell shell) {
    try {
      return run(CommandLine.parse(arguments), shell);
    } catch (Misuse e) {
      shell.err().println("opcua-mcp: " + e.getMessage());
      return 2;
    } catch (ToolException e) {
      shell.err().println("opcua-mcp: " + Printable.of(e));
      return 1;
    } catch (IOException | UncheckedIOException e) {
      shell.err().println("opcua-mcp: " + e);
      return 1;
    }
  }

  public static int run(CommandLine line, Shell shell) throws IOException {
    return switch (line.command()) {
      case "help" -> print(Syntax.help(), shell);
      case "version" -> print("opcua-mcp " + version() + System.lineSeparator(), shell);
      case "serve" ->
          line.flag("http").isPresent()
              ? HttpCommand.run(line, shell)
              : ServeCommand.run(line, shell);
      case "token" -> TokenCommand.run(line, shell);
      case "record" -> RecordCommand.run(line, shell);
      case "tools" -> ToolCommands.list(line, shell);
      case "call" -> ToolCommands.call(line, shell);
      case "demo" -> DemoCommand.run(line, shell);
      case "doctor" -> DoctorCommand.run(line, shell);
      case "trust" -> TrustCommand.run(line, shell);
      case "rules" -> RulesCommand.run(line, shell);
      case "init" -> InitCommand.run(line, shell);
      case "approve" -> ApproveCommand.run(line, shell);
      case "audit" -> AuditCommand.run(line, shell);
      default ->
          Syntax.packCommands().stream()
              .filter(command -> command.name().equals(line.command()))
              .findFirst()
              .orElseThrow()
              .runner()
              .run(line.operands(), shell.out(), shell.err());
    };
  }

  private static int print(String text, Shell shell) {
    shell.out().print(text);
    return 0;
  }

  /** Properties that must be set before the libraries load. */
  public static void setDefaults() {
    String log = "org.slf4j.simpleLogger.";
    // Guice's generated classes and call-site traces only cost start-up time here.
    Properties defaults = System.getProperties();
    defaults.putIfAbsent("guice_bytecode_gen_option", "DISABLED");
    defaults.putIfAbsent("guice_include_stack_traces", "OFF");
    defaults.putIfAbsent("java.awt.headless", "true");
    // One small arena: Netty's pools are sized for servers.
    defaults.putIfAbsent("io.netty.allocator.numDirectArenas", "1");
    defaults.putIfAbsent("io.netty.allocator.numHeapArenas", "1");
    defaults.putIfAbsent("io.netty.allocator.maxOrder", "6");
    // What the stack would log about a connection is in the tool's reply already.
    defaults.putIfAbsent(log + "defaultLogLevel", "warn");
    defaults.putIfAbsent(log + "log.org.eclipse.milo", "off");
    defaults.putIfAbsent(log + "log.com.digitalpetri", "off");
    defaults.putIfAbsent(log + "log.io.netty", "error");
    defaults.putIfAbsent(log + "log.io.modelcontextprotocol", "error");
  }
}
