package io.github.opcuamcp.host.internal.app;

import io.github.opcuamcp.host.internal.settings.CommandLine;
import io.github.opcuamcp.host.internal.settings.Misuse;
import io.github.opcuamcp.http.HttpHost;
import java.util.List;

/** {@code token NAME}: a new bearer token. It is shown once and stored nowhere. */
final class TokenCommand {
  private TokenCommand() {}

  static int run(CommandLine line, Shell shell) {
    String name = line.operands(1, 1, "token NAME").get(0);
    String token = HttpHost.newToken();
    String hash = HttpHost.tokenSha256(token);
    try {
      HttpHost.builder("localhost", 0).user(name, hash, List.of(), List.of());
    } catch (IllegalArgumentException e) {
      throw new Misuse("A user " + e.getMessage());
    }
    shell
        .out()
        .print(
            """
        The token of %s. It is shown only now; the client sends it as "Authorization: Bearer TOKEN".

        %s

        Add this to the settings file, list the user's servers, and restart the host:

        http:
          users:
            "%s":
              tokenSha256: "%s"
              servers: []  # such as [line1]; without any, the user has no access
              allow: []    # reads only; or some of plant, record, project, deploy, trust
        """
                .formatted(name, token, name, hash));
    return 0;
  }
}
