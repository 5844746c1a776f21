package io.github.opcuamcp.core.mcp;

import io.github.opcuamcp.core.internal.Internal;
import java.util.List;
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

  public static boolean isYes(@Nullable Map<String, Object> content) {
    return content != null && Boolean.TRUE.equals(content.get(FIELD));
  }
}
