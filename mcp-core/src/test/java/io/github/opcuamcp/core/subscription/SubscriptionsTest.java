package io.github.opcuamcp.core.subscription;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.inject.Guice;
import com.google.inject.Injector;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.FakeSubscriptions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A subscription that outlives calls and sessions. */
class SubscriptionsTest {
  final FakeServer server = new FakeServer();
  final FakeSubscriptions subscriptions = server.subscriptions();
  final NodeId level = server.nodes().variable(NodeIds.ObjectsFolder, "Level", NodeIds.Int32, 1);
  final List<String> heard = new CopyOnWriteArrayList<>();
  final Injector injector =
      Guice.createInjector(ToolSet.builder().lend(server.lend("fake")).module());

  private void open(String... nodes) {
    var unused =
        injector
            .getInstance(Subscriptions.class)
            .open(
                "fake",
                Caller.LOCAL,
                Stream.of(nodes)
                    .map(
                        node -> new Item.Value(NodeAddress.parse(node), Duration.ofMillis(100), 10))
                    .toList(),
                new Listener() {
                  @Override
                  public void value(Item.Value item, DataValue value, Arrival arrival) {
                    heard.add(String.valueOf(value.value().value()));
                  }

                  @Override
                  public void refused(Item item, StatusCode status) {
                    heard.add(Statuses.name(status));
                  }

                  @Override
                  public void gap(Gap cause, Optional<Item> item) {
                    heard.add(cause.name());
                  }

                  @Override
                  public void interrupted(ToolException cause) {
                    heard.add("interrupted");
                  }
                });
  }

  private void hears(String... last) {
    Eventually.holds(() -> assertThat(List.copyOf(heard)).endsWith(last));
  }

  @AfterEach
  void closingTheToolSetDeletesIt() {
    injector.getInstance(ToolSet.class).close();
    assertThat(subscriptions.count()).isZero();
  }

  @Test
  void itTellsOfValuesRefusalsAndGaps() {
    open("nsu=urn:fake;s=Level", "nsu=urn:other;s=Level");
    hears("BadNodeIdUnknown", "1");
    subscriptions.loseNextMessage();
    server.nodes().set(level, AttributeId.Value, 2);
    var next = new AtomicInteger(2);
    Eventually.holds(
        () -> {
          server.nodes().set(level, AttributeId.Value, next.incrementAndGet());
          assertThat(heard).contains("LOST_MESSAGE");
        });
    assertThat(heard).doesNotContain("2");
  }

  @Test
  void itGoesOnAfterARestartUnderAnotherNamespaceIndex() {
    open("nsu=urn:fake;s=Level");
    hears("1");
    NodeId moved =
        server
            .nodes()
            .node(new NodeId(2, "Level"), NodeClass.Variable, new QualifiedName(2, "Level"));
    server.nodes().set(moved, AttributeId.Value, 7);
    server.namespaces("urn:new", FakeServer.NAMESPACE).restart();
    hears("interrupted", "7");
  }

  @Test
  void sessionsAreOneEvenIfNoPackAskedForThem() {
    assertThat(injector.getInstance(Sessions.class)).isSameAs(injector.getInstance(Sessions.class));
  }
}
