package com.example;

import io.github.opcuamcp.core.call.Reply;
import io.github.opcuamcp.core.call.ToolFilter;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** A filter that spares a small controller: it allows one WatchValues at a time. */
final class OneWatchAtATime implements ToolFilter {
  private final Semaphore free = new Semaphore(1);

  @Override
  public Reply filter(Invocation invocation, Supplier<Reply> next) {
    if (!invocation.spec().name().equals("WatchValues")) {
      return next.get();
    }
    if (!free.tryAcquire()) {
      throw new ToolException(ErrorKind.BUSY, "Someone else is watching.")
          .withHint("Try again in a minute.");
    }
    try {
      return next.get();
    } finally {
      free.release();
    }
  }
}
