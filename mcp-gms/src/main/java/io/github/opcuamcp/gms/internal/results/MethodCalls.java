package io.github.opcuamcp.gms.internal.results;

import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import io.github.opcuamcp.gms.internal.Gms;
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
final class MethodCalls {
  private MethodCalls() {}

  static CallMethodRequest request(NodeId object, NodeId method, Object... inputs) {
    return new CallMethodRequest(
        object, method, Stream.of(inputs).map(Variant::new).toArray(Variant[]::new));
  }

  /** Calls a method whose answer holds nothing that would have to be released. */
  static CallMethodResult call(UaSession session, CallMethodRequest request) {
    return session.call(List.of(request), abandoned -> {}).get(0);
  }

  /** Empty if there is no such output, or if it is of another class. */
  static <T> Optional<T> output(CallMethodResult result, int index, Class<T> kind) {
    return Requests.listOf(result.getOutputArguments()).stream()
        .skip(index)
        .findFirst()
        .map(Variant::value)
        .filter(kind::isInstance)
        .map(kind::cast);
  }

  static void requireGood(String method, CallMethodResult result) {
    if (!result.getStatusCode().isGood()) {
      throw Statuses.failure(method, result.getStatusCode());
    }
  }

  /** The Error output, which comes last of {@code outputs}. */
  static int error(String method, CallMethodResult result, int outputs) {
    if (!explainsFailure(result, outputs)) {
      requireGood(method, result);
    }
    return output(result, outputs - 1, Integer.class)
        .orElseThrow(() -> Gms.inconsistent(method + " answered without its Error output."));
  }

  /** OPC 11030, 5: a method that fails answers Uncertain, so that its Error output gets through. */
  static boolean explainsFailure(CallMethodResult result, int outputs) {
    return result.getStatusCode().isUncertain()
        && output(result, outputs - 1, Integer.class).filter(error -> error != 0).isPresent();
  }

  static void requireNoError(String method, CallMethodResult result, int outputs) {
    int error = error(method, result, outputs);
    if (error != 0) {
      throw domainError(method, error);
    }
  }

  static ToolException domainError(String method, int error) {
    return new ToolException(
            ErrorKind.RESULT_DOMAIN,
            method
                + " answered with the "
                + (error < 0 ? "vendor's" : "standard")
                + " error "
                + error
                + ".")
        .withDetail("operation", method)
        .withDetail("domainError", Json.of(error))
        .withHint(
            "The machine's manual explains the number. gms_read_results with operation Query lists the results that exist.");
  }

  /**
   * Runs work and then its clean-up, whatever happens. A failed clean-up fails the call. If both
   * fail, the error names both, except that a cancellation or a lost connection stays what it is.
   */
  static <T> T withCleanup(Supplier<T> work, Runnable cleanup) {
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
          throw Gms.inconsistent(
                  first.getMessage() + " Cleaning up failed too: " + second.getMessage())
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
