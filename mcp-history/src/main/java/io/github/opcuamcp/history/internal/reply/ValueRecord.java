package io.github.opcuamcp.history.internal.reply;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.JsonName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A sample, or one interval's aggregate. */
public record ValueRecord(
    @Doc("Plain JSON. An integer beyond 2^53, NaN and the infinities are strings.") JsonNode value,
    @Doc("The source time, in UTC.") Instant timestamp,
    String status,
    @Doc("Low, High or Constant if the value is held at a limit.") Optional<String> limit,
    @Doc("The value in words.") Optional<String> label,
    @Doc("An aggregate's Calculated, Interpolated, Partial, ExtraData and MultipleValues.")
        Optional<List<String>> flags,
    @Doc("The aggregate if values hold between samples, where nobody says and it matters.")
        @JsonName("if_held")
        Optional<JsonNode> ifHeld) {
  /** The keys, and a time in whole seconds. */
  public static final int LEAST_BYTES = 58;

  /** The keys, the longest time and the longest number. */
  private static final int FRAME_BYTES = 100;

  /** A size that the record's JSON does not pass, found without writing it. */
  int mostBytes() {
    boolean bounded =
        value.isNull() || value.isBoolean() || (value.isNumber() && !value.isBigDecimal());
    return bounded && limit.isEmpty() && label.isEmpty() && flags.isEmpty() && ifHeld.isEmpty()
        ? FRAME_BYTES + status.length()
        : Integer.MAX_VALUE;
  }
}
