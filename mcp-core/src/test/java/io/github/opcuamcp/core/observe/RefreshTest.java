package io.github.opcuamcp.core.observe;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.core.subscription.Arrival;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.junit.jupiter.api.Test;

class RefreshTest {
  private final Refresh refresh = new Refresh();

  private void send(NodeId type, Map<EventField, Variant> fields) {
    Map<EventField, Variant> all = new HashMap<>(fields);
    all.put(EventField.EVENT_TYPE, new Variant(type));
    refresh.accept(new ObservedEvent(all, new Arrival(Instant.EPOCH, Optional.empty(), 1)), true);
  }

  private void condition(int id, boolean retained) {
    send(
        NodeIds.AlarmConditionType,
        Map.of(
            EventField.CONDITION_ID,
            new Variant(new NodeId(1, id)),
            EventField.RETAIN,
            new Variant(retained)));
  }

  @Test
  void liveEventsUpdateTheListAndOtherEventsAreIgnored() {
    send(NodeIds.RefreshStartEventType, Map.of());
    condition(1, true);
    condition(2, true);
    send(NodeIds.SystemEventType, Map.of());
    condition(1, true);
    condition(2, false);
    send(NodeIds.RefreshEndEventType, Map.of());
    assertThat(refresh.finish(1, 0).retained().items())
        .singleElement()
        .extracting(event -> event.get(EventField.CONDITION_ID).value())
        .isEqualTo(new NodeId(1, 1));
    assertThat(refresh.finish(1, 0).refreshCompleted()).isTrue();
  }

  @Test
  void aLimitALostMessageOrAnOverflowMakesItIncomplete() {
    send(NodeIds.RefreshStartEventType, Map.of());
    condition(1, true);
    condition(2, true);
    send(NodeIds.RefreshEndEventType, Map.of());
    assertThat(refresh.finish(2, 0).refreshCompleted()).isTrue();
    assertThat(refresh.finish(1, 0).refreshCompleted()).isFalse();
    assertThat(refresh.finish(1, 0).retained().items()).hasSize(1);
    assertThat(refresh.finish(2, 1).refreshCompleted()).isFalse();
    send(NodeIds.EventQueueOverflowEventType, Map.of());
    assertThat(refresh.finish(2, 0).refreshCompleted()).isFalse();
  }

  @Test
  void anEndWithoutAStartProvesNothing() {
    send(NodeIds.RefreshEndEventType, Map.of());
    assertThat(refresh.finish(5, 0).refreshCompleted()).isFalse();
  }
}
