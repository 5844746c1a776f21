package io.github.opcuamcp.core.subscription;

import io.github.opcuamcp.core.tool.ToolException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UInteger;

/** Hears one subscription. All calls come in order on its one thread, and must return quickly. */
public interface Listener {
  /** Why something may be missing. */
  enum Gap {
    LOST_MESSAGE,
    QUEUE_OVERFLOW,
    /** A read showed a change that the item never reported. Its present value follows. */
    SILENT
  }

  /** An item is monitored or polled. It is told again if polling turns out slower. */
  default void granted(Item item, Grant grant) {}

  default void refused(Item item, StatusCode status) {}

  /**
   * Every item is granted or refused on a new session, and each variable's value follows.
   *
   * @param id empty if everything is polled
   */
  default void started(Optional<UInteger> id) {}

  default void value(Item.Value item, DataValue value, Arrival arrival) {}

  /** The fields are in the order of the filter's select clauses. */
  default void event(Item.Events item, List<Variant> fields, Arrival arrival) {}

  /** The item is empty if any may be affected. */
  default void gap(Gap cause, Optional<Item> item) {}

  /** These variables are known to have been as they last reported themselves, up to this time. */
  default void confirmed(List<Item.Value> items, Instant time) {}

  /**
   * The item's id no longer names its variable.
   *
   * @param replaced true if it names another, whose values may have passed for this one's since it
   *     was last confirmed
   */
  default void gone(Item.Value item, boolean replaced) {}

  /** The server's clock beside the host's, as a keep-alive shows them. */
  default void clocks(Instant server, Instant host) {}

  /**
   * Follows each message and each poll.
   *
   * @param idle true if the server had nothing to send
   */
  default void heard(Instant time, boolean idle) {}

  /** Nothing is known from the last {@link #heard} until the next {@link #started}. */
  default void interrupted(ToolException cause) {}
}
