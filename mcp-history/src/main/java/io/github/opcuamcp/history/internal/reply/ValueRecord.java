package io.github.opcuamcp.history.internal.reply;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.tool.Doc;
import java.util.List;
import java.util.Optional;

/** A sample, or one interval's aggregate. */
public record ValueRecord(
    @Doc("Plain JSON. An integer beyond 2^53, NaN and the infinities are strings.") JsonNode value,
    @Doc("The source time, in UTC.") String timestamp,
    String status,
    @Doc("The name of an enumeration's value.") Optional<String> label,
    @Doc("An aggregate's Calculated, Interpolated, Partial, ExtraData and MultipleValues.")
        Optional<List<String>> flags) {}
