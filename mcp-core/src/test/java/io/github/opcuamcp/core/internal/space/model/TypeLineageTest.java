package io.github.opcuamcp.core.internal.space.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.core.address.NamespaceMap;
import io.github.opcuamcp.core.session.Browsed;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.testkit.Together;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseDescription;
import org.eclipse.milo.opcua.stack.core.types.structured.ReferenceDescription;
import org.junit.jupiter.api.Test;

class TypeLineageTest {
  private static final int DEPTH = 8;

  /** Answers at once, so that callers meet inside the lineage. Type n is a subtype of n + 1. */
  private static UaSession session() {
    var caches = new ConcurrentHashMap<Object, Object>();
    NamespaceMap namespaces = NamespaceMap.of("urn:types");
    return (UaSession)
        Proxy.newProxyInstance(
            UaSession.class.getClassLoader(),
            new Class<?>[] {UaSession.class},
            (self, method, arguments) ->
                switch (method.getName()) {
                  case "cached" ->
                      caches.computeIfAbsent(
                          arguments[0], unused -> ((Supplier<?>) arguments[1]).get());
                  case "browse" ->
                      List.of(supertype((BrowseDescription) ((List<?>) arguments[0]).get(0)));
                  default -> namespaces;
                });
  }

  private static Browsed supertype(BrowseDescription asked) {
    int number = ((Number) asked.getNodeId().getIdentifier()).intValue();
    NodeId parent = number == DEPTH ? NodeIds.BaseObjectType : new NodeId(1, number + 1);
    return new Browsed(
        StatusCode.GOOD,
        List.of(
            new ReferenceDescription(
                NodeIds.HasSubtype, false, parent.expanded(), null, null, null, null)),
        true);
  }

  @Test
  void callersThatLoadTheSameTypeTogetherEachLearnItsWholeLine() {
    List<UaSession> sessions = IntStream.range(0, 20_000).mapToObj(unused -> session()).toList();
    var turns = new AtomicInteger();
    var type = new NodeId(1, 1);
    List<Integer> misjudged =
        Together.run(
            2,
            () -> {
              int wrong = 0;
              for (int turn = turns.getAndIncrement();
                  turn < 2 * sessions.size();
                  turn = turns.getAndIncrement()) {
                UaSession session = sessions.get(turn / 2);
                TypeLineage lineage = TypeLineage.of(session).load(session, List.of(type));
                wrong += lineage.isSubtype(type, new NodeId(1, DEPTH)) ? 0 : 1;
              }
              return wrong;
            });
    assertThat(misjudged).containsOnly(0);
  }
}
