package io.github.opcuamcp.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.opcuamcp.host.internal.app.Commands;
import io.github.opcuamcp.host.internal.app.Shell;
import io.github.opcuamcp.host.internal.app.Utf8Restart;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.List;

/** The command line. Exit codes: 0 for success, 1 for a failure, 2 for misuse. */
public final class Main {

  private Main() {}

  public static void main(String[] arguments) {
    Utf8Restart.ifNeeded(List.of(arguments)).ifPresent(System::exit);
    Commands.setDefaults();
    var out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
    var err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
    // Whatever a library prints must not end up in the protocol, or in a command's JSON.
    System.setOut(err);
    System.setErr(err);
    System.exit(Commands.run(List.of(arguments), new Shell(System.in, out, err, System.getenv())));
  }
}
