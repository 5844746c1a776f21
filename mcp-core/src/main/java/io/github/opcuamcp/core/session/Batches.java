package io.github.opcuamcp.core.session;

import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/**
 * Sends a list in requests that the server takes. If it finds one too much, we first wait for our
 * own other calls, then split, and last wait for other clients.
 */
final class Batches<I, O> {
  private static final String TOO_MANY = "BadTooManyOperations";
  private static final int MAX_PAUSES = 5;

  /** Faults that one item can bring upon its whole request. */
  private static final Set<String> ONE_ITEMS_FAULT =
      Set.of(
          "BadResponseTooLarge",
          "BadRequestTooLarge",
          "BadEncodingLimitsExceeded",
          "BadTcpMessageTooLarge",
          "BadEncodingError",
          "BadUnknownResponse");

  private final Services services;
  private final SessionState.Batch batch;
  private final Function<List<I>, List<O>> service;
  private final BatchLimit limit;
  private final List<O> results = new ArrayList<>();
  private Function<ToolException, O> failedItem =
      failure -> {
        throw failure;
      };

  Batches(Services services, SessionState.Batch batch, Function<List<I>, List<O>> service) {
    this.services = services;
    this.batch = batch;
    this.service = service;
    this.limit = services.state().limit(batch);
  }

  /** Gives an item that fails even alone a result of its own, so that the others keep theirs. */
  Batches<I, O> marking(Function<ToolException, O> mark) {
    failedItem = mark;
    return this;
  }

  /** The results so far, which after a failure are those of the first items. */
  List<O> results() {
    return results;
  }

  List<O> send(List<I> items) {
    boolean mayGrow = true;
    int pauses = 0;
    while (results.size() < items.size()) {
      int from = results.size();
      int size = limit.next(items.size() - from, mayGrow);
      try {
        sendPart(items.subList(from, from + size));
        limit.accepted(size);
        if (pauses > 0) {
          limit.reset();
          pauses = 0;
        }
      } catch (ToolException e) {
        if (!Statuses.isOverload(e)) {
          throw e;
        } else if (size > 1 && e.statusCode().equals(Optional.of(TOO_MANY))) {
          limit.refused(size);
          mayGrow = false;
        } else if (pauses < MAX_PAUSES) {
          LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50L << pauses++));
          mayGrow = true;
        } else {
          limit.reset();
          throw e.withHint("The server is busy with other clients. Repeat the call in a moment.");
        }
      }
    }
    return results;
  }

  private void sendPart(List<I> part) {
    List<O> answers;
    try {
      answers = limit.turns().run(services.call(), Statuses::isOverload, () -> service.apply(part));
    } catch (ToolException e) {
      // A Call whose answer was too large has run, so only a refusal may be repeated.
      if (batch == SessionState.Batch.CALL
          || !e.is(ErrorKind.SERVICE)
          || !ONE_ITEMS_FAULT.contains(e.statusCode().orElse(""))) {
        throw e;
      } else if (part.size() == 1) {
        results.add(failedItem.apply(e));
      } else {
        sendPart(part.subList(0, part.size() / 2));
        sendPart(part.subList(part.size() / 2, part.size()));
      }
      return;
    }
    results.addAll(services.matching(part, answers));
  }
}
