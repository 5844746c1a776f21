package io.github.opcuamcp.core.subscription;

import com.google.common.base.Ticker;
import io.github.opcuamcp.core.call.RunningCall;
import io.github.opcuamcp.core.internal.call.lifetime.Owned;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.Caller;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Function;

/** Opens subscriptions. Those of {@link #open} last until they, or the tool set, are closed. */
public final class Subscriptions {
  private static final Duration CONNECTING = Duration.ofSeconds(30);

  private final Sessions sessions;
  private final Clock clock;
  private final Ticker ticker;
  private final Set<Subscription> open =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
  private volatile boolean closed;

  @Inject
  Subscriptions(Sessions sessions, Clock clock, Ticker ticker, Owned lifetime) {
    this.ticker = ticker;
    this.sessions = sessions;
    this.clock = clock;
    lifetime.<AutoCloseable>own(this::close);
  }

  /** A subscription that ends with a borrowed session. */
  static Subscription once(
      UaSession session, List<? extends Item> items, Listener listener, Clock clock) {
    return new Subscription(() -> session, unused -> items, listener, clock, Optional.empty());
  }

  /**
   * Subscribes in the background, and again within a second of the server's return after each
   * interruption.
   *
   * @param owner whose sessions {@code server} is looked up among
   * @param items asked for each new session, so that it can look its nodes up again
   */
  public Subscription open(
      String server,
      Caller owner,
      Function<UaSession, List<? extends Item>> items,
      Listener listener) {
    var subscription =
        new Subscription(
            () -> sessions.borrow(Optional.of(server), RunningCall.of(owner, CONNECTING)),
            items,
            listener,
            clock,
            Optional.of(ticker));
    open.add(subscription);
    if (closed) {
      subscription.close();
    }
    return subscription;
  }

  public Subscription open(
      String server, Caller owner, List<? extends Item> items, Listener listener) {
    return open(server, owner, session -> items, listener);
  }

  private void close() {
    closed = true;
    List<Subscription> all = List.copyOf(open);
    for (Subscription each : all) {
      var unused = each.stop();
    }
    all.forEach(Subscription::close);
  }
}
