package io.github.opcuamcp.core.internal.ua.method;

import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.structured.CallMethodRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.CallMethodResult;

/** Builds method calls and checks their answers. */
public final class MethodCalls {
  private MethodCalls() {}

  public static CallMethodRequest request(NodeId object, NodeId method, Object... inputs) {
    return new CallMethodRequest(
        object, method, Stream.of(inputs).map(Variant::new).toArray(Variant[]::new));
  }

  /** Calls a method whose answer holds nothing that would have to be released. */
  public static CallMethodResult call(UaSession session, CallMethodRequest request) {
    return session.call(List.of(request), abandoned -> {}).get(0);
  }

  /** Empty if there is no such output, or if it is of another class. */
  public static <T> Optional<T> output(CallMethodResult result, int index, Class<T> kind) {
    return Requests.listOf(result.getOutputArguments()).stream()
        .skip(index)
        .findFirst()
        .map(Variant::value)
        .filter(kind::isInstance)
        .map(kind::cast);
  }

  public static void requireGood(String method, CallMethodResult result) {
    if (!result.getStatusCode().isGood()) {
      throw Statuses.failure(method, result.getStatusCode());
    }
  }

  /** The error for an answer that contradicts itself or the standard. */
  public static ToolException inconsistent(String message) {
    return new ToolException(ErrorKind.SERVICE, message).withStatusCode("BadUnexpectedError");
  }

  /**
   * Runs work and then its clean-up, whatever happens. A failed clean-up fails the call. If both
   * fail, the error names both, except that a cancellation or a lost connection stays what it is.
   */
  public static <T> T withCleanup(Supplier<T> work, Runnable cleanup) {
    T result;
    try {
      result = work.get();
    } catch (RuntimeException failure) {
      try {
        cleanup.run();
      } catch (ToolException second) {
        if (failure instanceof ToolException first
            && !Set.of(ErrorKind.CANCELLED, ErrorKind.ENDPOINT_OFFLINE, ErrorKind.TIMEOUT)
                .contains(first.kind())) {
          throw inconsistent(first.getMessage() + " Cleaning up failed too: " + second.getMessage())
              .withCause(first);
        }
        failure.addSuppressed(second);
      }
      throw failure;
    }
    cleanup.run();
    return result;
  }
}
