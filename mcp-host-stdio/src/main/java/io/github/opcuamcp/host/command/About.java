package io.github.opcuamcp.host.command;

import static java.util.Objects.requireNonNullElse;

/** {@code --help} and {@code --version}. */
public final class About {
  private About() {}

  public static String version() {
    return requireNonNullElse(About.class.getPackage().getImplementationVersion(), "unpackaged");
  }

  public static int printVersion(Shell shell) {
    shell.out().println("opcua-mcp " + version());
    return 0;
  }

  public static int help(Shell shell) {
    shell
        .out()
        .print(
            """
        Usage: opcua-mcp [COMMAND] [FLAGS]

        Commands
          serve                    MCP over stdio (the default)
          demo [--out DIR]         A tour of a simulated plant [--state-dir DIR]
          init URL                 Set up a server: trust, settings file, client snippet
               [--name NAME] [--security-mode MODE] [--thumbprint HEX]
               [--username USER] [--password-env VARIABLE] [--config FILE]
               [--tolerate expiredCertificate,certificateUri,clearPassword]
          doctor                   Check every server and the bridge, and say what to do next
          trust SERVER             Show a server's certificate and store it [--thumbprint HEX]
          tools [--json]           List the tools
          call TOOL [JSON | -]     Run one tool; - reads the JSON from standard input
          approve                  Answer the changes that wait for a person
          audit verify FILE        Check an audit log's hash chain
          simaticml show FILE      Print a TIA Portal export as text
          simaticml diff A B       Compare two exports

        Flags (a flag beats the settings file, which beats the environment)
          --config FILE            The settings file
          --server NAME=URL        A server; repeatable
          --demo                   Add the simulated plant and bridge, and allow changes to them
          --profile LIST           core, gms, schemas, history, tia or full
          --include GLOB           Only these tools; repeatable
          --exclude GLOB           Not these tools; repeatable
          --allow LIST             project, plant, deploy, trust (default: none)
          --approval MODE          required (default), when-possible or off
          --ask WAY                client (default), or terminal: never ask through the client
          --transfer-root DIR      The one folder that tools may read and write
          --max-transfer-bytes N   Default 67108864
          --max-reply-bytes N      Default 1048576; chat clients want 50000
          --state-dir DIR          Holds pki/ and audit.jsonl
          --audit-reads            Also record calls that change nothing
          --nodeset FILE           Types for the schema tools; repeatable
          --tia-bridge URL         The TIA Portal bridge
          --no-env                 Ignore the environment
          --help, --version

        Exit codes: 0 success, 1 failure, 2 misuse.
        """);
    return 0;
  }
}
