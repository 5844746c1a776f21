package io.github.opcuamcp.core.value;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.address.NamespaceMap;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.json.Times;
import java.util.Base64;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.DiagnosticInfo;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExpandedNodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.XmlElement;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.ULong;
import org.jspecify.annotations.Nullable;

/** Writes the built-in types that hold no other value. */
record ScalarWriter(NamespaceMap namespaces, JsonForm form) {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final long MAX_SAFE_INTEGER = (1L << 53) - 1;

  JsonNode write(Object value) {
    boolean plain = form == JsonForm.PLAIN;
    if (value instanceof Double number) {
      return Double.isFinite(number)
          ? NODES.numberNode(number.doubleValue())
          : NODES.textNode(number.toString());
    } else if (value instanceof Float number) {
      return Float.isFinite(number)
          ? NODES.numberNode(number.floatValue())
          : NODES.textNode(number.toString());
    } else if (value instanceof Long || value instanceof ULong) {
      long number = ((Number) value).longValue();
      boolean safe =
          number <= MAX_SAFE_INTEGER && number >= (value instanceof ULong ? 0 : -MAX_SAFE_INTEGER);
      return plain && safe ? Json.of(number) : NODES.textNode(value.toString());
    } else if (value instanceof Number number) {
      return Json.of(number.longValue());
    } else if (value instanceof Boolean flag) {
      return NODES.booleanNode(flag);
    } else if (value instanceof DateTime time) {
      return text(
          UaTimes.instant(time)
              .map(Times::text)
              .orElse(plain ? null : DateTime.MIN_ISO_8601_STRING));
    } else if (value instanceof ByteString bytes) {
      return text(bytes.isNull() ? null : Base64.getEncoder().encodeToString(bytes.bytesOrEmpty()));
    } else if (value instanceof XmlElement xml) {
      return text(xml.fragment());
    } else if (value instanceof NodeId id) {
      return text(
          plain
              ? withIndex(NodeAddress.of(id).toString())
              : id.equals(NodeId.NULL_VALUE) ? null : namespaces.portable(id).toString());
    } else if (value instanceof ExpandedNodeId id) {
      return text(
          plain
              ? withIndex(namespaces.text(id, false))
              : id.equals(ExpandedNodeId.NULL_VALUE) ? null : namespaces.text(id, true));
    } else if (value instanceof QualifiedName name) {
      return text(
          name.name() == null
              ? null
              : plain ? name.namespaceIndex() + ":" + name.name() : namespaces.text(name, true));
    } else if (value instanceof StatusCode status) {
      return plain ? text(Statuses.name(status)) : status(status);
    } else if (value instanceof LocalizedText text) {
      return plain ? text(text.text()) : localized(text);
    } else if (value instanceof DiagnosticInfo info) {
      return diagnostics(info);
    }
    return text(value.toString());
  }

  private static String withIndex(String nodeId) {
    return nodeId.charAt(1) == '=' ? "ns=0;" + nodeId : nodeId;
  }

  private static JsonNode text(@Nullable String text) {
    return text == null ? NODES.nullNode() : NODES.textNode(text);
  }

  private JsonNode status(StatusCode status) {
    ObjectNode json = Json.object();
    if (status.value() != 0) {
      json.set("Code", Json.of(status.value() & 0xFFFF_FFFFL));
      Statuses.symbol(status)
          .filter(symbol -> form == JsonForm.VERBOSE && !symbol.equals("Good"))
          .ifPresent(symbol -> json.put("Symbol", symbol));
    }
    return json;
  }

  private static JsonNode localized(LocalizedText text) {
    ObjectNode json = Json.object();
    Optional.ofNullable(text.locale())
        .filter(locale -> !locale.isEmpty())
        .ifPresent(locale -> json.put("Locale", locale));
    Optional.ofNullable(text.text())
        .filter(words -> !words.isEmpty())
        .ifPresent(words -> json.put("Text", words));
    return json;
  }

  private JsonNode diagnostics(DiagnosticInfo info) {
    ObjectNode json =
        Json.object()
            .put("SymbolicId", info.symbolicId())
            .put("NamespaceUri", info.namespaceUri())
            .put("Locale", info.locale())
            .put("LocalizedText", info.localizedText());
    json.removeIf(index -> index.intValue() == -1);
    Optional.ofNullable(info.additionalInfo()).ifPresent(text -> json.put("AdditionalInfo", text));
    Optional.ofNullable(info.innerStatusCode())
        .ifPresent(status -> json.set("InnerStatusCode", write(status)));
    Optional.ofNullable(info.innerDiagnosticInfo())
        .ifPresent(inner -> json.set("InnerDiagnosticInfo", diagnostics(inner)));
    return json;
  }
}
