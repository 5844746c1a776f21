package io.github.opcuamcp.core.subscription;

import com.google.common.collect.MapMaker;
import io.github.opcuamcp.core.session.AtMostOnceTransport;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.value.UaTimes;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.sdk.client.OpcUaClient;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.structured.DataChangeNotification;
import org.eclipse.milo.opcua.stack.core.types.structured.EventNotificationList;
import org.eclipse.milo.opcua.stack.core.types.structured.MonitoredItemNotification;
import org.eclipse.milo.opcua.stack.core.types.structured.NotificationMessage;
import org.slf4j.LoggerFactory;

/**
 * Finds the message that a value or an event came in. An ExtensionObject is decoded only once, so
 * the objects that we see in a message are the very ones that Milo delivers later.
 */
final class Receipts implements AutoCloseable {
  private record Stamp(Optional<Instant> publishTime, long sequenceNumber) {}

  // Weak keys compare by identity, and let go of what belongs to other subscriptions.
  private final Map<Object, Stamp> stamps = new MapMaker().weakKeys().makeMap();
  private final AtomicLong count = new AtomicLong();
  private final OpcUaClient client;
  private final Clock clock;
  private final Runnable stop;
  private volatile Optional<Arrival> latest = Optional.empty();

  Receipts(OpcUaClient client, Clock clock) {
    this.client = client;
    this.clock = clock;
    stop =
        client.getTransport() instanceof AtMostOnceTransport transport
            ? transport.readMessages(this::note)
            : () -> {};
  }

  private void note(NotificationMessage message) {
    try {
      var stamp =
          new Stamp(
              UaTimes.instant(message.getPublishTime()), message.getSequenceNumber().longValue());
      latest =
          Optional.of(new Arrival(clock.instant(), stamp.publishTime(), stamp.sequenceNumber()));
      Requests.listOf(message.getNotificationData()).stream()
          .flatMap(this::contents)
          .forEach(content -> stamps.put(content, stamp));
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(Receipts.class).debug("Milo will meet this broken message too", e);
    }
  }

  private Stream<?> contents(ExtensionObject data) {
    Object notification = data.decode(client.getStaticEncodingContext());
    if (notification instanceof DataChangeNotification changes) {
      return Requests.listOf(changes.getMonitoredItems()).stream()
          .map(MonitoredItemNotification::getValue);
    }
    return notification instanceof EventNotificationList events
        ? Requests.listOf(events.getEvents()).stream()
            .flatMap(event -> Stream.ofNullable(event.getEventFields()))
        : Stream.empty();
  }

  /** For one delivery, by any of its values or arrays of event fields. */
  Arrival of(Optional<?> content) {
    var counted = new Stamp(Optional.empty(), count.incrementAndGet());
    Stamp stamp = content.map(stamps::get).orElse(counted);
    return new Arrival(
        clock.instant().truncatedTo(ChronoUnit.MILLIS),
        stamp.publishTime(),
        stamp.sequenceNumber());
  }

  /** Of the session's latest message or keep-alive. */
  Optional<Arrival> latest() {
    return latest;
  }

  @Override
  public void close() {
    stop.run();
  }
}
