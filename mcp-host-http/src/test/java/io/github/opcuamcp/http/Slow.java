package io.github.opcuamcp.http;

import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.Effect;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolSpec;
import java.math.BigDecimal;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;

/** A tool that runs until it is let go or cancelled, and repeats its number. */
final class Slow implements Tool<Slow.Arguments, Slow.Result> {
  record Arguments(
      @Doc("Comes back.") @Default("0") BigDecimal number,
      @Doc("Whether to wait.") @Default("true") boolean waits) {}

  record Result(String number) {}

  final Semaphore started = new Semaphore(0);
  final Semaphore ended = new Semaphore(0);
  final CompletableFuture<Boolean> go = new CompletableFuture<>();
  private final String name;
  private final Effect effect;

  Slow(String name, Effect effect) {
    this.name = name;
    this.effect = effect;
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.of(effect, name, "Wait", "Waits.");
  }

  @Override
  public Result call(Arguments arguments, ToolCall call) {
    call.progress(1, 2.0, "half");
    started.release();
    try {
      if (arguments.waits()) {
        call.await(go);
      }
      return new Result(arguments.number().toPlainString());
    } catch (ExecutionException e) {
      throw new AssertionError(e);
    } finally {
      ended.release();
    }
  }
}
