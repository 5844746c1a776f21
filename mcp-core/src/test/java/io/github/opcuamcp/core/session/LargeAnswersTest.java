package io.github.opcuamcp.core.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.call.RunningCall;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.testkit.Together;
import io.github.opcuamcp.testkit.ToolHarness;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class LargeAnswersTest {
  record Nothing() {}

  record Held(RunningCall call, CompletableFuture<Nothing> end) {}

  /** Stays under way until the test ends it. */
  record Hold(BlockingQueue<Held> begun) implements Tool<Nothing, Nothing> {
    @Override
    public ToolSpec spec() {
      return ToolSpec.readOnly("hold", "Hold", "Waits.");
    }

    @Override
    public Nothing call(Nothing arguments, ToolCall call) {
      var held = new Held((RunningCall) call, new CompletableFuture<>());
      begun.add(held);
      return held.end().join();
    }
  }

  @Test
  void anAnswerWithoutRoomIsDroppedAndGetsItsRoomWhenTheOlderCallEnds() throws Exception {
    var large = new LargeAnswers();
    int tooMuch = (int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 20);
    var hold = new Hold(new LinkedBlockingQueue<>());
    try (ToolHarness tools = ToolHarness.of(ToolSet.builder().add("core", hold))) {
      var unusedOlder = Together.start(() -> tools.ok("hold"));
      Held older = hold.begun().take();
      var unusedNewer = Together.start(() -> tools.ok("hold"));
      Held newer = hold.begun().take();

      assertThat(large.admit(older.call(), tooMuch)).isTrue();
      assertThat(large.admit(newer.call(), tooMuch)).isFalse();
      assertThat(large.wasDropped(older.call())).isFalse();
      assertThat(large.wasDropped(newer.call())).isTrue();

      older.end().complete(new Nothing());
      large.awaitRoom(newer.call());
      assertThat(older.call().isUnderWay()).isFalse();
      assertThat(large.wasDropped(newer.call())).isFalse();
      assertThat(large.admit(newer.call(), tooMuch)).isTrue();
      newer.end().complete(new Nothing());
    }
  }
}
