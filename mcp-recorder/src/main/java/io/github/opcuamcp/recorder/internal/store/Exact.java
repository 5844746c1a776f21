package io.github.opcuamcp.recorder.internal.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.github.opcuamcp.core.address.NamespaceMap;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.ua.wire.ServerText;
import io.github.opcuamcp.core.internal.ua.wire.WireContext;
import io.github.opcuamcp.core.internal.ua.wire.WireDecoder;
import io.github.opcuamcp.core.internal.ua.wire.WireEncoder;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.value.ValueCodec;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.Base64;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;

/**
 * Any value as JSON, without loss: its binary encoding in Base64, or a NodeId with its namespace
 * URI.
 */
public final class Exact {
  private static final String NODE = "node";

  private Exact() {}

  public static JsonNode write(Variant value, ValueCodec codec) {
    if (value.value() instanceof NodeId node) {
      return Json.object().put(NODE, codec.namespaces().portable(node).toString());
    }
    ByteBuf bytes = Unpooled.buffer();
    new WireEncoder(WireContext.UNLIMITED, ServerText.UTF8, bytes).encodeVariant(value);
    return TextNode.valueOf(Base64.getEncoder().encodeToString(ByteBufUtil.getBytes(bytes)));
  }

  public static Variant read(JsonNode json, NamespaceMap namespaces) {
    if (json.has(NODE)) {
      String text = json.path(NODE).asText();
      return new Variant(
          namespaces
              .resolve(NodeAddress.parse(text))
              .<Object>map(node -> node)
              .orElseGet(() -> namespaces.parseExpanded(text, false)));
    }
    return new WireDecoder(
            WireContext.UNLIMITED,
            ServerText.UTF8,
            Unpooled.wrappedBuffer(Base64.getDecoder().decode(json.asText())),
            true)
        .decodeVariant();
  }
}
