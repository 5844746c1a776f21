package io.github.opcuamcp.core.internal.call.turn;

import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Lets our own calls queue for something that a server has little of and does not announce: open
 * requests, continuation points, subscriptions. Nobody waits until the server has refused one. From
 * then on no more go at once than it took, until all have finished.
 */
public final class Turns {
  private final Deque<Turn> waiting = new ArrayDeque<>();
  private int capacity = Integer.MAX_VALUE;
  private int holders;
  private long entries;

  /** Waits for a turn, within the call's deadline. */
  public Turn take(ToolCall call) {
    var turn = new Turn();
    turn.queue(call);
    return turn;
  }

  /** A turn at once, for work that has a way out of its own if it is refused. */
  public Turn join() {
    var turn = new Turn();
    turn.enter();
    return turn;
  }

  /** Runs work in a turn, and again for as long as our other calls may be why it is refused. */
  public <T> T run(ToolCall call, Predicate<ToolException> crowded, Supplier<T> work) {
    try (Turn turn = take(call)) {
      return turn.run(call, crowded, work);
    }
  }

  /** One holder's share. */
  public final class Turn implements AutoCloseable {
    private boolean held;
    private boolean alone;
    private long entry;

    private void queue(ToolCall call) {
      synchronized (Turns.this) {
        waiting.add(this);
        try {
          while (holders >= capacity || !equals(waiting.peek())) {
            call.checkpoint();
            Turns.this.wait(100);
          }
          enter();
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
          throw new ToolException(ErrorKind.CANCELLED, "The call was cancelled.");
        } finally {
          waiting.remove(this);
          wake();
        }
      }
    }

    private void enter() {
      synchronized (Turns.this) {
        held = true;
        alone = holders++ == 0;
        entry = ++entries;
      }
    }

    /** As {@link Turns#run}, in this turn, which is kept afterwards. */
    public <T> T run(ToolCall call, Predicate<ToolException> crowded, Supplier<T> work) {
      while (true) {
        try {
          return work.get();
        } catch (ToolException e) {
          if (!crowded.test(e) || !giveWay(call)) {
            throw e;
          }
        }
      }
    }

    /**
     * After a refusal, waits for a turn with fewer beside it.
     *
     * @return false, at once, if nobody was beside this one, so that the cause lies elsewhere
     */
    public boolean giveWay(ToolCall call) {
      synchronized (Turns.this) {
        if (alone && entry == entries) {
          return false;
        }
        held = false;
        capacity = Math.max(1, Math.min(capacity - 1, --holders));
        wake();
        queue(call);
        return true;
      }
    }

    @Override
    public void close() {
      synchronized (Turns.this) {
        holders -= held ? 1 : 0;
        held = false;
        if (holders == 0 && waiting.isEmpty()) {
          capacity = Integer.MAX_VALUE;
        }
        wake();
      }
    }
  }

  private synchronized void wake() {
    if (!waiting.isEmpty()) {
      notifyAll();
    }
  }
}
