package io.github.opcuamcp.core.mcp;

import io.github.opcuamcp.core.approval.Unanswered;
import io.github.opcuamcp.core.internal.Internal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The elicitation form for an approval. An accepted form whose box is not ticked is a no. */
@Internal
public final class ApprovalForm {
  private static final String FIELD = "approve";

  private ApprovalForm() {}

  public static Map<String, Object> schema() {
    return Map.of(
        "type",
        "object",
        "properties",
        Map.of(
            FIELD, Map.of("type", "boolean", "title", "Yes, make this change", "default", false)),
        "required",
        List.of(FIELD));
  }

  /**
   * The person's answer.
   *
   * @throws Unanswered if there is no action, or it is cancel in any case
   */
  public static boolean isYes(@Nullable Object action, @Nullable Map<String, Object> content) {
    return switch (String.valueOf(action).toLowerCase(Locale.ROOT)) {
      case "accept" -> content != null && Boolean.TRUE.equals(content.get(FIELD));
      case "decline" -> false;
      case "cancel" -> throw new Unanswered("dismissed the question (cancel)");
      case "null", "" -> throw new Unanswered("answered the question with an error");
      default -> false;
    };
  }
}
