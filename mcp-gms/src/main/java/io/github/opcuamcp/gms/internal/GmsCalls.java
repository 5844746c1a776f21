package io.github.opcuamcp.gms.internal;

import static java.util.Objects.requireNonNull;

import io.github.opcuamcp.core.internal.space.model.ReadLimits;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import jakarta.inject.Inject;
import java.util.function.Supplier;

/** The start and the end of every GMS call: its session, its limits and its reply's size. */
public final class GmsCalls {
  private final Sessions sessions;
  private final HostLimits options;

  @Inject
  GmsCalls(Sessions sessions, HostLimits options) {
    this.sessions = sessions;
    this.options = options;
  }

  public GmsSession open(CommonArguments arguments, ToolCall call) {
    begin(arguments, call);
    return session(() -> sessions.borrow(arguments.sessionName(), call));
  }

  public GmsSession openForChange(CommonArguments arguments, ToolCall call) {
    begin(arguments, call);
    return session(() -> sessions.borrowForChange(arguments.sessionName(), call));
  }

  /** No session, an unknown one and a choice of several share a status. */
  private GmsSession session(Supplier<UaSession> borrow) {
    try {
      return new GmsSession(borrow.get(), options);
    } catch (ToolException e) {
      throw e.statusCode().isEmpty()
              && (e.is(ErrorKind.INVALID_ARGUMENT) || e.is(ErrorKind.ENDPOINT_OFFLINE))
          ? e.withStatusCode("BadInvalidState")
          : e;
    }
  }

  private static void begin(CommonArguments arguments, ToolCall call) {
    arguments.sessionName().ifPresent(name -> CommonArguments.checkText("sessionName", name));
    call.limitReply(arguments.maximumResponseBytes());
  }

  /**
   * Returns a reply that fits its budget.
   *
   * @param less how to ask for a smaller one
   */
  public static <R> R whole(R reply, ToolCall call, String less) {
    int bytes = call.sizeOf(requireNonNull(reply));
    if (bytes > call.replyBudget()) {
      throw tooLarge("The reply needs " + bytes + " bytes", call, less);
    }
    return reply;
  }

  public static ToolException tooLarge(String need, ToolCall call, String less) {
    return ReadLimits.exceeded(
        need + ", and the limit is " + call.replyBudget() + ".",
        less + " The limit is the lower of maximumResponseBytes and the host's --max-reply-bytes.");
  }
}
