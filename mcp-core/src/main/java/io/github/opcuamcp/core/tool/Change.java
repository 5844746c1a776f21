package io.github.opcuamcp.core.tool;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * One change, as the policy, the approving person and the audit log see it. It holds no secret.
 *
 * <p>An approval is bound to the call's arguments and to everything here except {@code oldValue}: a
 * live value may move while the person reads.
 *
 * @param action what is done, as a short imperative such as "Write" or "Download to the CPU"
 * @param target what is changed. A node is in its {@code nsu=} form
 * @param targetName the target as a person knows it
 * @param details further lines for the person, such as the unit, in the order to show them
 * @param personRequired true if a person must agree whatever the effect and the approval mode
 * @param permission for a local change that others feel, such as a recording: what a user of a
 *     shared host needs for it, or empty text if any may. Such a change is audited
 */
public record Change(
    Effect effect,
    Kind kind,
    String action,
    ServerIdentity server,
    String target,
    Optional<String> targetName,
    Optional<JsonNode> oldValue,
    Optional<JsonNode> newValue,
    Map<String, String> details,
    boolean personRequired,
    Optional<String> permission) {
  /** The detail that holds the name of an enumeration's new value, which rules may list. */
  public static final String NEW_LABEL = "New label";

  /** The detail that holds the name of the old value. No approval is bound to it. */
  public static final String OLD_LABEL = "Old label";

  /** The detail that holds the object of a method call, in its {@code nsu=} form. */
  public static final String OBJECT = "Object";

  /** Which of a server's rules can permit the change. */
  public enum Kind {
    WRITE,
    CALL,
    OTHER
  }

  public Change {
    details = Collections.unmodifiableMap(new LinkedHashMap<>(details));
  }

  public static Builder builder(
      Effect effect, String action, ServerIdentity server, String target) {
    return new Builder(effect, action, server, target);
  }

  public static final class Builder {
    private final Effect effect;
    private final String action;
    private final ServerIdentity server;
    private final String target;
    private final Map<String, String> details = new LinkedHashMap<>();
    private Kind kind = Kind.OTHER;
    private Optional<String> targetName = Optional.empty();
    private Optional<JsonNode> oldValue = Optional.empty();
    private Optional<JsonNode> newValue = Optional.empty();
    private boolean personRequired;
    private Optional<String> permission = Optional.empty();

    private Builder(Effect effect, String action, ServerIdentity server, String target) {
      this.effect = effect;
      this.action = action;
      this.server = server;
      this.target = target;
    }

    public Builder kind(Kind kind) {
      this.kind = kind;
      return this;
    }

    public Builder targetName(String name) {
      this.targetName = Optional.of(name);
      return this;
    }

    public Builder oldValue(JsonNode value) {
      this.oldValue = Optional.of(value);
      return this;
    }

    /** For a method call, an object of the arguments by name. */
    public Builder newValue(JsonNode value) {
      this.newValue = Optional.of(value);
      return this;
    }

    public Builder detail(String label, String text) {
      details.put(label, text);
      return this;
    }

    public Builder personRequired(boolean required) {
      this.personRequired = required;
      return this;
    }

    public Builder permission(String name) {
      this.permission = Optional.of(name);
      return this;
    }

    public Change build() {
      return new Change(
          effect,
          kind,
          action,
          server,
          target,
          targetName,
          oldValue,
          newValue,
          details,
          personRequired,
          permission);
    }
  }
}
