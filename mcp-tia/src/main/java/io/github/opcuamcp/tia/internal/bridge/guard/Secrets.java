package io.github.opcuamcp.tia.internal.bridge.guard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.settings.SecretSource;
import io.github.opcuamcp.tia.internal.bridge.Request;
import io.github.opcuamcp.tia.internal.bridge.job.Gate;
import jakarta.inject.Inject;
import java.util.Optional;

/** Gate G6: a secret is given by name, and never passes through a conversation. */
public final class Secrets {
  /** The description of a {@code secret} argument. */
  public static final String NAME_DOC =
      "Name of the password in the host's secrets; never the password itself.";

  /** The description of an argument that would hold a password. */
  public static final String LITERAL_DOC =
      "Never pass this: a literal password is refused. Use secret.";

  private final SecretSource source;

  @Inject
  Secrets(CoreSettings settings) {
    this.source = settings.secrets();
  }

  /** An unknown name is not repeated, as it may be the password itself. */
  public Optional<String> find(Optional<String> name) {
    return name.flatMap(source::secret).filter(text -> !text.isEmpty());
  }

  /** True unless a literal was given, or a name that the host does not know. */
  public boolean isUsable(Optional<String> literal, Optional<String> name) {
    return literal.isEmpty() && (name.isEmpty() || find(name).isPresent());
  }

  /** Adds the named secret, if there is one, to a request's body. */
  public Request add(Request request, String member, Optional<String> name) {
    return find(name)
        .map(text -> request.withSecret(member, TextNode.valueOf(text), text))
        .orElse(request);
  }

  public static ObjectNode handoff(Gate gate) {
    return gate.handoff(
        "Put the password under `secrets` in the host's settings file, as {env: NAME} or {file: PATH}, restart the host, and tell the assistant only its name. Nothing was sent. Change a password that has appeared in a conversation.",
        "Repeat the call with that name as secret, and no password. A name that the host does not know gets this answer too.");
  }
}
