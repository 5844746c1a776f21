package io.github.opcuamcp.core.internal.ua.wire;

import io.netty.buffer.ByteBuf;
import org.eclipse.milo.opcua.stack.core.encoding.EncodingContext;
import org.eclipse.milo.opcua.stack.core.encoding.binary.OpcUaBinaryEncoder;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExpandedNodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.XmlElement;
import org.jspecify.annotations.Nullable;

/** Milo's encoder, which gives text back the bytes that {@link WireDecoder} found. */
public final class WireEncoder extends OpcUaBinaryEncoder {
  private final ByteBuf bytes;
  private ServerText text;

  public WireEncoder(EncodingContext context, ServerText text, ByteBuf bytes) {
    super(context);
    this.text = text;
    this.bytes = bytes;
    setBuffer(bytes);
  }

  @Override
  public void encodeString(@Nullable String value) {
    if (value == null) {
      bytes.writeIntLE(-1);
    } else {
      byte[] encoded = text.encode(value);
      bytes.writeIntLE(encoded.length).writeBytes(encoded);
    }
  }

  @Override
  public void encodeXmlElement(@Nullable XmlElement value) {
    encodeString(value == null ? null : value.fragment());
  }

  @Override
  public void encodeNodeId(NodeId value) {
    ServerText usual = text;
    text = ServerText.UTF8;
    try {
      super.encodeNodeId(value);
    } finally {
      text = usual;
    }
  }

  @Override
  public void encodeExpandedNodeId(ExpandedNodeId value) {
    ServerText usual = text;
    text = ServerText.UTF8;
    try {
      super.encodeExpandedNodeId(value);
    } finally {
      text = usual;
    }
  }
}
