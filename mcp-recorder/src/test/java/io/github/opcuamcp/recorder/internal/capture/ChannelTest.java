package io.github.opcuamcp.recorder.internal.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ticker;
import com.google.inject.Guice;
import com.google.inject.Injector;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.call.RunningCall;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.subscription.Arrival;
import io.github.opcuamcp.core.subscription.Grant;
import io.github.opcuamcp.core.subscription.Item;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.recorder.internal.plan.Location;
import io.github.opcuamcp.recorder.internal.plan.Target;
import io.github.opcuamcp.recorder.internal.store.Link;
import io.github.opcuamcp.recorder.internal.store.Origin;
import io.github.opcuamcp.recorder.internal.store.Row;
import io.github.opcuamcp.recorder.internal.store.Rows;
import io.github.opcuamcp.recorder.internal.store.Store;
import io.github.opcuamcp.testkit.FakeServer;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A channel, fed by hand. */
class ChannelTest {
  @TempDir Path folder;

  private final FakeServer server = new FakeServer();
  private final NodeId level =
      server.nodes().variable(NodeIds.ObjectsFolder, "Level", NodeIds.Int32, 0);
  private final Injector injector =
      Guice.createInjector(ToolSet.builder().lend(server.lend("plc")).module());
  private final UaSession session =
      injector
          .getInstance(Sessions.class)
          .borrow(Optional.empty(), RunningCall.of(Caller.LOCAL, Duration.ofMinutes(1)));
  private final Backlog backlog = new Backlog(400);

  @AfterEach
  void close() {
    injector.getInstance(ToolSet.class).close();
  }

  private Channel channel(Origin origin) {
    return new Channel(
        new Claims("plc", 1, backlog, origin, Map.of(), OptionalLong.empty()),
        backlog,
        new HostClock(Clock.systemUTC(), Ticker.systemTicker()),
        0,
        List.of(Target.of(Target.Kind.VARIABLE, NodeAddress.of(level), Duration.ofMillis(100))),
        false);
  }

  /** Sends messages of so many values each, and gives what was stored. */
  private List<String> stored(int queue, int... messages) {
    Channel channel = channel(Origin.UNKNOWN);
    var item = (Item.Value) channel.items(session).get(0);
    channel.granted(item, new Grant(100, queue, 100, false, true));
    channel.started(Optional.empty());
    int value = 0;
    for (int size : messages) {
      var arrival = new Arrival(Instant.now(), Optional.empty(), value);
      for (int i = 0; i < size; i++) {
        channel.value(item, new DataValue(new Variant(++value)), arrival);
      }
      channel.heard(arrival.time(), false);
    }
    try (Link link = new Store(new Location.Folder(folder)).open()) {
      backlog.flush(link);
      return new Rows(link)
          .samples(1, 0, Long.MAX_VALUE, false, 100).stream()
              .map(
                  row ->
                      row.isGap() ? row.parts().path(Row.PLAIN).asText() : "" + (int) row.value())
              .toList();
    }
  }

  @Test
  void aFullQueueMayHaveLostValuesAtEitherEnd() {
    assertThat(stored(3, 1, 3))
        .containsExactly("1", "possible_overflow", "2", "3", "possible_overflow", "4");
  }

  @Test
  void aSlowStoreFillsTheBacklogAndThenLeavesAGap() {
    assertThat(stored(100, 9, 1, 1)).hasSize(10).endsWith("9", "store_slow");
  }

  @Test
  void anotherServerUnderTheSameNameIsRefused() {
    assertThatThrownBy(() -> channel(Origin.UNKNOWN.withUri("urn:old")).items(session))
        .isInstanceOfSatisfying(
            ToolException.class,
            e -> assertThat(Recorder.text(e)).contains("urn:old", "store accept"));
  }
}
