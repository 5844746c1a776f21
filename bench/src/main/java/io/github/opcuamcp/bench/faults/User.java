package io.github.opcuamcp.bench.faults;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.testkit.HostProcess;
import io.github.opcuamcp.testkit.ToolHarness;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Someone who calls tools, over either transport. */
interface User {
  /** As the audit log names them. */
  String name();

  long newId();

  /** The whole JSON-RPC response to a {@code tools/call}. */
  CompletableFuture<JsonNode> send(long id, ObjectNode params);

  void cancel(long id);

  default JsonNode result(ObjectNode params) {
    return send(newId(), params).orTimeout(2, TimeUnit.MINUTES).join().required("result");
  }

  default JsonNode ok(String tool, Object... keysAndValues) {
    JsonNode result = result(Probe.request(tool, ToolHarness.arguments(keysAndValues)));
    if (result.path("isError").asBoolean()) {
      throw new IllegalStateException(tool + " answered " + HostProcess.text(result));
    }
    return result.required("structuredContent");
  }

  /** The one user of the stdio host. */
  record Local(HostProcess host) implements User {
    @Override
    public String name() {
      return "local";
    }

    @Override
    public long newId() {
      return host.newId();
    }

    @Override
    public CompletableFuture<JsonNode> send(long id, ObjectNode params) {
      return host.request(id, "tools/call", Json.write(params));
    }

    @Override
    public void cancel(long id) {
      host.cancel(id);
    }
  }
}
