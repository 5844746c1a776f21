package io.github.opcuamcp.history;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.opcuamcp.core.ToolBinder;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.signal.SignalRef;
import io.github.opcuamcp.testkit.HistorySourceContract;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.junit.jupiter.api.Test;

class ServerSourceTest implements HistorySourceContract {
  final MockArchive archive = new MockArchive().counting(60, 1);

  @Override
  public ToolSet.Builder packs() {
    return ToolSet.builder().add(new HistoryPack()).lend(archive.server.lend("mock"));
  }

  @Override
  public String source() {
    return "server";
  }

  @Override
  public SignalRef signal() {
    return new SignalRef(Optional.empty(), MockArchive.NODE);
  }

  @Override
  public SignalRef missing() {
    return new SignalRef(Optional.empty(), "ns=1;s=Missing");
  }

  @Override
  public List<DataValue> samples() {
    return archive.samples;
  }

  @Test
  void twoSourcesUnderOneNameStopStartUp() {
    assertThatThrownBy(
            () ->
                packs()
                    .add(
                        binder ->
                            ToolBinder.in(binder, "other")
                                .source(new MemorySource("server", Map.of())))
                    .build())
        .hasMessageContainingAll("server", "MemorySource", "ServerHistory");
  }
}
