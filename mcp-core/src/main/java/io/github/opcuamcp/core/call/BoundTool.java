package io.github.opcuamcp.core.call;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.json.PlantTime;
import io.github.opcuamcp.core.json.RecordCodec;
import io.github.opcuamcp.core.tool.AnyTool;
import io.github.opcuamcp.core.tool.Effect;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.MayFail;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.tool.ToolSpec;
import java.time.Clock;
import java.util.Optional;
import java.util.Set;

/** A tool with the codecs of its records. A wrong declaration fails when this is made. */
public final class BoundTool<A, R> {
  private final AnyTool<A, R> tool;
  private final ToolSpec spec;
  private final RecordCodec<A> arguments;
  private final RecordCodec<R> result;
  private final Set<String> secrets;
  private final ObjectNode inputSchema;
  private final ObjectNode outputSchema;
  private final PlantTime time;

  @Internal
  public BoundTool(AnyTool<A, R> tool) {
    this(tool, new PlantTime(Optional.empty(), Clock.systemUTC()));
  }

  @Internal
  public BoundTool(AnyTool<A, R> tool, PlantTime time) {
    this.time = time;
    this.tool = tool;
    this.spec = tool.spec();
    this.arguments = RecordCodec.of(tool.argumentType());
    this.result = RecordCodec.of(tool.resultType());
    this.secrets = arguments.secretNames();
    this.inputSchema = arguments.inputSchema();
    this.outputSchema = result.outputSchema();
    if (tool instanceof Tool<A, R> && spec.effect().compareTo(Effect.LOCAL) > 0) {
      throw new IllegalStateException(
          spec.name() + " has the effect " + spec.effect().key() + ", so it must be a ChangeTool");
    }
  }

  public ToolSpec spec() {
    return spec;
  }

  public ObjectNode inputSchema() {
    return inputSchema.deepCopy();
  }

  public ObjectNode outputSchema() {
    return outputSchema.deepCopy();
  }

  AnyTool<A, R> tool() {
    return tool;
  }

  A decode(JsonNode json) {
    try {
      return arguments.read(json, "", time);
    } catch (ToolException e) {
      throw e.is(ErrorKind.INVALID_ARGUMENT) && e.statusCode().isEmpty()
          ? e.withStatusCode("BadInvalidArgument")
          : e;
    }
  }

  JsonNode withoutSecrets(JsonNode json) {
    return secrets.isEmpty() || !(json instanceof ObjectNode object)
        ? json
        : object.deepCopy().remove(secrets);
  }

  Reply encode(R value, RunningCall call) {
    boolean failed = value instanceof MayFail outcome && outcome.failed();
    if (time.zone().isEmpty()) {
      return new Reply(() -> result.write(value), result.utf8(value), failed, true, call.images());
    }
    JsonNode local = result.write(value, time);
    return new Reply(() -> local, Json.utf8(local), failed, true, call.images());
  }
}
