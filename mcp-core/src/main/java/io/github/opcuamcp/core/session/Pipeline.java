package io.github.opcuamcp.core.session;

import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.eclipse.milo.opcua.stack.core.types.UaRequestMessageType;
import org.eclipse.milo.opcua.stack.core.types.UaResponseMessageType;
import org.eclipse.milo.opcua.stack.core.types.structured.RequestHeader;

/**
 * Keeps a few requests of one list in flight, since round trips decide the speed of a long list.
 * The first goes alone, to prove its size. After any trouble the rest go one by one, and a server
 * that is overloaded by it is spared for the rest of the session.
 */
final class Pipeline<I, T> implements AutoCloseable {
  private static final int IN_FLIGHT = 8;

  private record Sent<I>(int from, List<I> part, CompletableFuture<UaResponseMessageType> answer) {}

  private final Services services;
  private final List<I> items;
  private final Class<T> type;
  private final BiFunction<RequestHeader, List<I>, UaRequestMessageType> request;
  private final Consumer<T> release;
  private final Deque<Sent<I>> ahead = new ArrayDeque<>();
  private int answered;
  private boolean stopped;

  /** {@code release} gets the answers that nobody will see. */
  Pipeline(
      Services services,
      List<I> items,
      Class<T> type,
      BiFunction<RequestHeader, List<I>, UaRequestMessageType> request,
      Consumer<T> release) {
    this.services = services;
    this.items = items;
    this.type = type;
    this.request = request;
    this.release = release;
  }

  /** The answer for the next part of the list. */
  T next(List<I> part) {
    // A part may come again, or in halves, after its answer proved useless. It must never get
    // another part's answer.
    if (!part.equals(
        ahead.isEmpty()
            ? items.subList(
                Math.min(answered, items.size()), Math.min(answered + part.size(), items.size()))
            : ahead.element().part())) {
      drain();
    }
    if (answered > 0 && !stopped && services.state().takesSeveralAtOnce()) {
      sendAhead(part.size());
    }
    Sent<I> sent = ahead.poll();
    try {
      T answer =
          sent == null
              ? services.request(type, header -> request.apply(header, part), release)
              : services.answer(type, sent.answer(), release);
      answered += part.size();
      return answer;
    } catch (ToolException e) {
      if (sent == null || !e.is(ErrorKind.SERVICE)) {
        stopped |= answered > 0 || !Statuses.isOverload(e);
        throw e;
      } else if (Statuses.isOverload(e)) {
        services.state().sendOneAtATime();
      }
      drain();
      return next(part);
    }
  }

  private void sendAhead(int size) {
    int from = ahead.isEmpty() ? answered : ahead.getLast().from() + ahead.getLast().part().size();
    for (; ahead.size() < IN_FLIGHT && from < items.size(); from += size) {
      List<I> part = items.subList(from, Math.min(items.size(), from + size));
      ahead.add(new Sent<>(from, part, services.send(header -> request.apply(header, part))));
    }
  }

  /** Sends no more ahead. What is on its way is still used. */
  void stop() {
    stopped = true;
  }

  /** Waits for what is on its way, so that the next request is alone. */
  private void drain() {
    stopped = true;
    while (!ahead.isEmpty()) {
      try {
        release.accept(services.answer(type, ahead.remove().answer(), release));
      } catch (ToolException e) {
        if (!e.is(ErrorKind.SERVICE)) {
          throw e;
        }
      }
    }
  }

  @Override
  public void close() {
    ahead.forEach(sent -> Services.abandon(type, sent.answer(), release));
    ahead.clear();
  }
}
