package io.github.opcuamcp.core.internal.tools.alarm;

import io.github.opcuamcp.core.internal.ua.event.AlarmState;
import io.github.opcuamcp.core.tool.IgnoreCase;
import io.github.opcuamcp.core.tool.SnakeCase;
import java.util.Optional;

/** What an operator can do with an alarm. Rules name each by its method's id in OPC 10000-9. */
@SnakeCase
@IgnoreCase
enum Response {
  ACKNOWLEDGE("Acknowledge", "Acknowledge", 9111),
  CONFIRM("Confirm", "Confirm", 9113),
  COMMENT("Comment on", "AddComment", 9029),
  SHELVE("Shelve", "TimedShelve", 2949),
  UNSHELVE("Unshelve", "Unshelve", 2947);

  final String verb;
  final String method;
  final int methodId;

  Response(String verb, String method, int methodId) {
    this.verb = verb;
    this.method = method;
    this.methodId = methodId;
  }

  boolean isShelving() {
    return this == SHELVE || this == UNSHELVE;
  }

  /** Whether a state shows this response as made. A Good status alone does not prove it. */
  boolean showsIn(AlarmState state, String comment) {
    return switch (this) {
      case ACKNOWLEDGE -> state.acknowledged().orElse(false);
      case CONFIRM -> state.confirmed().orElse(false);
      case COMMENT -> state.comment().equals(Optional.of(comment));
      case SHELVE -> state.suppressedOrShelved().orElse(false);
      case UNSHELVE -> !state.suppressedOrShelved().orElse(true);
    };
  }
}
