package io.github.opcuamcp.core.policy;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.Change;
import io.github.opcuamcp.core.tool.Effect;
import java.util.Optional;

/**
 * What a caller asks for. The policy sees each call once without a change, before anything is read,
 * and again with the change if the call would make one.
 *
 * @param tool the tool's name, or the URI of a resource
 * @param effect the change's effect, or without one the most that the tool can change
 * @param arguments the validated arguments, without secrets
 */
public record Access(
    Caller caller, String tool, Effect effect, JsonNode arguments, Optional<Change> change) {}
