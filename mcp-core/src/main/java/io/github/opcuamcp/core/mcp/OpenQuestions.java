package io.github.opcuamcp.core.mcp;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.github.opcuamcp.core.approval.ApprovalRequest;
import io.github.opcuamcp.core.approval.Approver;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Approval in the 2026 protocol, where the server does not ask but answers "input required", and
 * the client repeats the call with the answer. The SDK accepts a request state twice and with other
 * arguments, so ours is a random nonce that stands for one change and is spent on first sight.
 */
final class OpenQuestions {
  private final Cache<String, String> bindingByNonce =
      CacheBuilder.newBuilder()
          .maximumSize(10_000)
          .expireAfterWrite(ApprovalRequest.LIFETIME)
          .build();

  /** A question for the client to put. */
  record Question(String nonce, String text) {}

  /** One round of one call. */
  final class Round implements Approver {
    private final Optional<String> answeredBinding;
    private final BooleanSupplier saidYes;
    private Optional<Question> question = Optional.empty();

    Round(@Nullable String nonce, BooleanSupplier saidYes) {
      this.answeredBinding = Optional.ofNullable(nonce).map(bindingByNonce.asMap()::remove);
      this.saidYes = saidYes;
    }

    @Override
    public boolean approve(ApprovalRequest request) {
      if (answeredBinding.equals(Optional.of(request.binding()))) {
        return saidYes.getAsBoolean();
      }
      String nonce = UUID.randomUUID().toString();
      bindingByNonce.put(nonce, request.binding());
      question = Optional.of(new Question(nonce, request.question()));
      throw new ToolException(ErrorKind.APPROVAL_REQUIRED, "The client is asking the person.");
    }

    /** Present if the call must be answered with a question. */
    Optional<Question> question() {
      return question;
    }
  }

  Round round(@Nullable String nonce, BooleanSupplier saidYes) {
    return new Round(nonce, saidYes);
  }
}
