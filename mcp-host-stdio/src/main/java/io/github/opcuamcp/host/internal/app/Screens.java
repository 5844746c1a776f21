package io.github.opcuamcp.host.internal.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.util.List;

/** The process's output streams. Pipes and files get UTF-8, and a terminal its own code page. */
public final class Screens {
  private Screens() {}

  public static PrintStream out(List<String> arguments) {
    return new PrintStream(
        new FileOutputStream(FileDescriptor.out), true, charset("stdout", arguments));
  }

  public static PrintStream err(List<String> arguments) {
    return new PrintStream(
        new FileOutputStream(FileDescriptor.err), true, charset("stderr", arguments));
  }

  private static Charset charset(String stream, List<String> arguments) {
    // Java 17 sets this for a terminal only. Later ones have to be asked, which is too slow for
    // serve.
    String name = System.getProperty("sun." + stream + ".encoding");
    if (name == null
        && Runtime.version().feature() > 17
        && !arguments.isEmpty()
        && !arguments.get(0).matches("serve|--.*")
        && Shell.isTerminal()) {
      name = System.getProperty(stream + ".encoding");
    }
    try {
      Charset charset = name == null ? UTF_8 : Charset.forName(name);
      // ASCII is what a missing LANG gives, on terminals that show UTF-8.
      return charset.equals(java.nio.charset.StandardCharsets.US_ASCII) ? UTF_8 : charset;
    } catch (IllegalArgumentException e) {
      return UTF_8;
    }
  }
}
