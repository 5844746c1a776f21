package io.github.opcuamcp.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.host.command.About;
import io.github.opcuamcp.host.command.ApproveCommand;
import io.github.opcuamcp.host.command.AuditCommand;
import io.github.opcuamcp.host.command.DemoCommand;
import io.github.opcuamcp.host.command.DoctorCommand;
import io.github.opcuamcp.host.command.InitCommand;
import io.github.opcuamcp.host.command.ServeCommand;
import io.github.opcuamcp.host.command.Shell;
import io.github.opcuamcp.host.command.SimaticMlCommand;
import io.github.opcuamcp.host.command.ToolCommands;
import io.github.opcuamcp.host.command.TrustCommand;
import io.github.opcuamcp.host.settings.CommandLine;
import io.github.opcuamcp.host.settings.UsageException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Properties;

/** The command line. Exit codes: 0 for success, 1 for a failure, 2 for misuse. */
public final class Main {
  private static final String LOG = "org.slf4j.simpleLogger.";

  private Main() {}

  public static void main(String[] arguments) {
    Utf8Restart.ifNeeded(List.of(arguments)).ifPresent(System::exit);
    setDefaults();
    var out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    var err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
    // Whatever a library prints must not end up in the protocol, or in a command's JSON.
    System.setOut(err);
    System.setErr(err);
    System.exit(run(List.of(arguments), new Shell(System.in, out, err, System.getenv())));
  }

  static void setDefaults() {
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
    defaults.putIfAbsent(LOG + "defaultLogLevel", "warn");
    defaults.putIfAbsent(LOG + "log.org.eclipse.milo", "off");
    defaults.putIfAbsent(LOG + "log.com.digitalpetri", "off");
    defaults.putIfAbsent(LOG + "log.io.netty", "error");
    defaults.putIfAbsent(LOG + "log.io.modelcontextprotocol", "error");
  }

  static int run(List<String> arguments, Shell shell) {
    try {
      CommandLine line = CommandLine.parse(arguments);
      return switch (line.command()) {
        case "help" -> About.help(shell);
        case "version" -> About.printVersion(shell);
        case "serve" -> ServeCommand.run(line, shell);
        case "tools" -> ToolCommands.list(line, shell);
        case "call" -> ToolCommands.call(line, shell);
        case "demo" -> DemoCommand.run(line, shell);
        case "doctor" -> DoctorCommand.run(line, shell);
        case "trust" -> TrustCommand.run(line, shell);
        case "init" -> InitCommand.run(line, shell);
        case "approve" -> ApproveCommand.run(line, shell);
        case "audit" -> AuditCommand.run(line, shell);
        case "simaticml" -> SimaticMlCommand.run(line.operands(), shell);
        default -> throw new IllegalStateException(line.command());
      };
    } catch (UsageException e) {
      shell.err().println("opcua-mcp: " + e.getMessage());
      return 2;
    } catch (ToolException e) {
      shell.err().println("opcua-mcp: " + Shell.explain(e));
      return 1;
    } catch (IOException | UncheckedIOException e) {
      shell.err().println("opcua-mcp: " + e);
      return 1;
    }
  }
}
