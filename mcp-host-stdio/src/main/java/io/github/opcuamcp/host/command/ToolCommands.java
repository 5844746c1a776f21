package io.github.opcuamcp.host.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.CharStreams;
import com.google.common.util.concurrent.Uninterruptibles;
import io.github.opcuamcp.core.call.CallContext;
import io.github.opcuamcp.core.call.Reply;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.json.Spelling;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.host.packs.Host;
import io.github.opcuamcp.host.settings.CommandLine;
import io.github.opcuamcp.host.settings.HostSettings;
import io.github.opcuamcp.host.settings.UsageException;
import io.github.opcuamcp.host.stdio.ToolListing;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** {@code tools} and {@code call}. */
public final class ToolCommands {
  private static final String JOB_STATUS = "tia_job_status";

  private ToolCommands() {}

  public static int list(CommandLine line, Shell shell) {
    line.operands(0, 0, "tools [--json] [FLAGS]");
    try (var host = new Host(HostSettings.of(line, shell.environment()))) {
      if (line.isOn("json")) {
        shell
            .out()
            .println(
                Json.write(
                    Json.of(
                        Map.of(
                            "tools",
                            host.tools().tools().stream().map(ToolListing::of).toList()))));
      } else {
        host.tools()
            .tools()
            .forEach(
                tool ->
                    shell
                        .out()
                        .printf(
                            "%-34s %-8s %s%n",
                            tool.spec().name(), tool.spec().effect().key(), tool.spec().title()));
      }
    }
    return 0;
  }

  public static int call(CommandLine line, Shell shell) throws IOException {
    List<String> operands = line.operands(1, 2, "call TOOL [JSON | -] [FLAGS]");
    String tool = operands.get(0);
    String given = operands.size() == 1 ? "{}" : operands.get(1);
    String arguments =
        given.equals("-") ? CharStreams.toString(new UnicodeReader(shell.in())) : given;
    if (given.indexOf('\uFFFD') >= 0) {
      throw new UsageException(
          "The JSON has characters that this locale cannot pass on a command line. Give - in its place, and the JSON on standard input.");
    }
    try {
      Json.parse(arguments);
    } catch (IllegalArgumentException e) {
      if (!String.valueOf(e.getMessage()).startsWith("must not repeat")) {
        throw new UsageException(
            "The arguments "
                + e.getMessage()
                + ". Example: call ReadValue '{\"nodeId\":\"i=2258\"}'");
      }
    }
    HostSettings settings = HostSettings.of(line, shell.environment());
    if (shell.hasTerminal()) {
      // Here the one who asks is the terminal.
      settings.core().askAtTerminal(false);
    }
    try (var host = new Host(settings)) {
      List<String> names = host.tools().tools().stream().map(known -> known.spec().name()).toList();
      if (!names.contains(tool)) {
        throw new UsageException(
            "There is no tool "
                + Json.excerpt(tool)
                + " in this profile. "
                + Spelling.nearest(tool, names)
                    .map(name -> "Did you mean " + name + "? ")
                    .orElse("")
                + "`opcua-mcp tools` lists them.");
      }
      CallContext context = CallContext.of(Caller.LOCAL);
      Reply reply =
          host.tools()
              .call(
                  tool,
                  arguments,
                  shell.hasTerminal()
                      ? context.withAsker(
                          request -> shell.confirm(request.question(), "Make this change?"))
                      : context);
      // A job would end with this process, so the command waits for it.
      while (names.contains(JOB_STATUS)
          && reply.json().path("status").asText().equals("running")
          && reply.json().has("jobId")) {
        shell
            .err()
            .println("Waiting for job " + Shell.harmless(reply.json().get("jobId").asText()));
        Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
        reply =
            host.tools()
                .call(
                    JOB_STATUS,
                    Json.object().<ObjectNode>set("jobId", reply.json().get("jobId")),
                    context);
      }
      shell.out().println(Shell.harmless(reply.text()));
      for (Reply.Image image : reply.images()) {
        shell
            .err()
            .println(
                "Image: "
                    + Files.write(
                        Files.createTempFile(tool, ".png"),
                        Base64.getDecoder().decode(image.base64())));
      }
      return reply.error() ? 1 : 0;
    }
  }
}
