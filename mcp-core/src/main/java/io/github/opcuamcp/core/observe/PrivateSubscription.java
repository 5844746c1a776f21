package io.github.opcuamcp.core.observe;

import static java.util.Objects.requireNonNullElse;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.sdk.client.OpcUaClient;
import org.eclipse.milo.opcua.sdk.client.SessionActivityListener;
import org.eclipse.milo.opcua.sdk.client.subscriptions.MonitoredItemServiceOperationResult;
import org.eclipse.milo.opcua.sdk.client.subscriptions.OpcUaMonitoredItem;
import org.eclipse.milo.opcua.sdk.client.subscriptions.OpcUaSubscription;
import org.eclipse.milo.opcua.sdk.client.subscriptions.OpcUaSubscription.SubscriptionListener;
import org.eclipse.milo.opcua.stack.core.UaException;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UInteger;
import org.jspecify.annotations.Nullable;

/**
 * One call's subscription. It goes through Milo's publishing, since the Publish queue belongs to
 * the session and a host may have subscriptions of its own.
 *
 * <p>Milo's subscription methods block, and an interrupt would lose the id that deletion needs. So
 * they run in order on a thread that nobody interrupts.
 */
final class PrivateSubscription implements AutoCloseable {
  private static final Duration CLEANUP = Duration.ofSeconds(5);
  private static final long POLL_MILLIS = 25;

  /** One notification: a value or an event's fields. */
  record Notice(
      OpcUaMonitoredItem item, Optional<DataValue> value, List<Variant> fields, Arrival arrival) {}

  private final String server;
  private final OpcUaClient client;
  private final ToolCall call;
  private final Arrivals arrivals;
  private final OpcUaSubscription subscription;
  private final ExecutorService worker =
      Executors.newSingleThreadExecutor(
          new ThreadFactoryBuilder()
              .setDaemon(true)
              .setNameFormat("opcua-mcp-subscription")
              .build());
  private final BlockingQueue<List<Notice>> messages = new LinkedBlockingQueue<>();
  private final AtomicInteger lostMessages = new AtomicInteger();
  private final Listener listener = new Listener();
  private volatile boolean heard;
  private volatile boolean closed;
  private volatile @Nullable String failure;

  PrivateSubscription(UaSession session, ToolCall call, Clock clock) {
    this.server = session.name();
    this.client =
        session
            .client()
            .orElseThrow(
                () ->
                    new ToolException(
                            ErrorKind.CAPABILITY_NOT_SUPPORTED,
                            "The session "
                                + session.name()
                                + " was lent without a client, so it cannot subscribe.")
                        .withStatusCode("BadNotSupported"));
    this.call = call;
    arrivals = new Arrivals(client, clock);
    subscription = new OpcUaSubscription(client, 100.0);
    subscription.setLifetimeAndKeepAliveCalculated(false);
    subscription.setMaxKeepAliveCount(uint(10));
    subscription.setLifetimeCount(uint(300));
    // One late keep-alive is a busy server; several are a dead connection.
    subscription.setWatchdogMultiplier(5);
    subscription.setSubscriptionListener(listener);
    client.addSessionActivityListener(listener);
  }

  /** Starts to create the subscription and its items, and gives the items that were refused. */
  Future<Map<NodeId, StatusCode>> create(List<OpcUaMonitoredItem> items) {
    return worker.submit(
        () -> {
          subscription.create();
          subscription.addMonitoredItems(items);
          Map<NodeId, StatusCode> refused = new HashMap<>();
          for (MonitoredItemServiceOperationResult result :
              subscription.createMonitoredItems(item -> !closed)) {
            StatusCode status =
                result.operationResult().orElseThrow(() -> new UaException(result.serviceResult()));
            if (!status.isGood()) {
              refused.put(result.monitoredItem().getReadValueId().getNodeId(), status);
            }
          }
          items.forEach(item -> EventFilters.repaired(item).ifPresent(item::setFilter));
          // A server that refuses the repair keeps the filter that it accepted.
          subscription.modifyMonitoredItems();
          return refused;
        });
  }

  UInteger id() {
    return subscription.getSubscriptionId().orElseThrow(() -> broken("it ended"));
  }

  /** The next message, or nothing after a short wait. Throws once the call or the line is dead. */
  List<Notice> poll() {
    List<Notice> message = null;
    try {
      message = messages.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    requireAlive();
    return requireNonNullElse(message, List.of());
  }

  void requireAlive() {
    call.checkpoint();
    String reason = failure;
    if (reason != null) {
      throw broken(reason);
    }
  }

  /** True once the server has published anything, if only a keep-alive. */
  boolean wasHeard() {
    return heard;
  }

  int backlog() {
    return messages.size();
  }

  int lostMessages() {
    return lostMessages.get();
  }

  private ToolException broken(String reason) {
    return new ToolException(
            ErrorKind.ENDPOINT_OFFLINE,
            "The subscription on "
                + server
                + " failed, so the window is incomplete: "
                + reason
                + ".")
        .withStatusCode("BadNoCommunication")
        .withHint("Repeat the call. GetConnectionStatus shows the state.");
  }

  /** Deletes the subscription. That this succeeds also proves that it lived through the window. */
  @Override
  public void close() {
    closed = true;
    arrivals.close();
    client.removeSessionActivityListener(listener);
    Future<Boolean> deleted =
        worker.submit(
            () -> {
              try {
                subscription.delete();
                return true;
              } finally {
                subscription.reset();
              }
            });
    worker.shutdown();
    String reason = failure;
    if (reason != null) {
      // Deletion follows if the session comes back; otherwise the subscription ends with it.
      throw broken(reason);
    }
    try {
      call.detached(CLEANUP).await(deleted);
    } catch (ExecutionException e) {
      throw broken(
              "deleting it gave "
                  + UaException.extractStatusCode(e).map(Statuses::name).orElse("no answer"))
          .withCause(e);
    } catch (ToolException e) {
      throw broken("deleting it gave no answer").withCause(e);
    }
  }

  private final class Listener implements SubscriptionListener, SessionActivityListener {

    @Override
    public void onDataReceived(
        OpcUaSubscription source, List<OpcUaMonitoredItem> items, List<DataValue> values) {
      deliver(
          values,
          (i, arrival) -> new Notice(items.get(i), Optional.of(values.get(i)), List.of(), arrival));
    }

    @Override
    public void onEventReceived(
        OpcUaSubscription source, List<OpcUaMonitoredItem> items, List<Variant[]> fields) {
      deliver(
          fields,
          (i, arrival) ->
              new Notice(items.get(i), Optional.empty(), Requests.listOf(fields.get(i)), arrival));
    }

    private void deliver(List<?> contents, BiFunction<Integer, Arrival, Notice> notice) {
      Arrival arrival = arrivals.of(contents.stream().filter(Objects::nonNull).findFirst());
      if (!closed) {
        messages.add(
            IntStream.range(0, contents.size()).mapToObj(i -> notice.apply(i, arrival)).toList());
      }
      heard = true;
    }

    @Override
    public void onKeepAliveReceived(OpcUaSubscription source) {
      heard = true;
    }

    @Override
    public void onNotificationDataLost(OpcUaSubscription source) {
      lostMessages.incrementAndGet();
    }

    @Override
    public void onWatchdogTimerElapsed(OpcUaSubscription source) {
      failure = "the server stopped publishing";
    }

    @Override
    public void onStatusChanged(OpcUaSubscription source, StatusCode status) {
      failure = "the server ended it with " + Statuses.name(status);
    }

    @Override
    public void onTransferFailed(OpcUaSubscription source, StatusCode status) {
      failure = "it did not survive a reconnect";
    }

    @Override
    public void onSessionInactive(org.eclipse.milo.opcua.sdk.client.UaSession session) {
      failure = "the connection was lost";
    }
  }
}
