package io.github.opcuamcp.core.address;

import static java.util.Objects.requireNonNullElse;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import io.github.opcuamcp.core.tool.TextForm;
import java.util.Base64;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UInteger;
import org.jspecify.annotations.Nullable;

/**
 * A NodeId by namespace index or by namespace URI. One with a URI, or in namespace 0, is portable:
 * it means the same node after a restart, and in a NodeSet file.
 *
 * @param namespaceIndex 0 where there is a URI
 * @param identifier {@code i=}, {@code s=}, {@code g=} or {@code b=} and the value, in normal form
 */
@TextForm
public record NodeAddress(@Nullable String namespaceUri, int namespaceIndex, String identifier) {
  /** The URI of namespace 0. */
  public static final String UA_NAMESPACE = "http://opcfoundation.org/UA/";

  private static final Pattern SYNTAX =
      Pattern.compile("(?s)(?:ns=(\\d{1,5});|nsu=([^;]+);)?([isgb])=(.*)");
  private static final Pattern GUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Pattern UINT = Pattern.compile("\\d{1,10}");

  public NodeAddress {
    namespaceUri = UA_NAMESPACE.equals(namespaceUri) ? null : namespaceUri;
  }

  /** A numeric id in namespace 0. */
  public static NodeAddress standard(int id) {
    return new NodeAddress(null, 0, "i=" + id);
  }

  public static NodeAddress of(String namespaceUri, long id) {
    return new NodeAddress(namespaceUri, 0, "i=" + id);
  }

  /** By the NodeId's own index; {@link NamespaceMap#portable} gives the form with a URI. */
  public static NodeAddress of(NodeId id) {
    return new NodeAddress(null, id.getNamespaceIndex().intValue(), identifier(id.getIdentifier()));
  }

  /** A string identifier is taken exactly as it stands, spaces and semicolons too. */
  public static NodeAddress parse(String text) {
    Matcher parts = SYNTAX.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "must be a NodeId such as i=2253, ns=2;s=Oven or nsu=urn:line1;s=Oven (FindNodes looks one up by name)");
    }
    int index = parts.group(1) == null ? 0 : Integer.parseInt(parts.group(1));
    if (index > 0xFFFF) {
      throw new IllegalArgumentException("must have a namespace index of at most 65535");
    }
    return new NodeAddress(
        parts.group(2) == null ? null : unescape(parts.group(2)),
        index,
        identifier(value(parts.group(3).charAt(0), parts.group(4))));
  }

  private static Object value(char kind, String text) {
    switch (kind) {
      case 'i' -> {
        if (!UINT.matcher(text).matches() || Long.parseLong(text) > 0xFFFF_FFFFL) {
          throw new IllegalArgumentException(
              "must have a whole number from 0 to 4294967295 after i=");
        }
        return uint(Long.parseLong(text));
      }
      case 'g' -> {
        return guid(text)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "must have a Guid of 8-4-4-4-12 hex digits after g="));
      }
      case 'b' -> {
        try {
          return ByteString.of(Base64.getDecoder().decode(text));
        } catch (IllegalArgumentException e) {
          throw new IllegalArgumentException("must have base64 after b=", e);
        }
      }
      default -> {
        if (text.length() > 4096) {
          throw new IllegalArgumentException("must have at most 4096 characters after s=");
        }
        return text;
      }
    }
  }

  /** Stricter than {@link UUID#fromString}, which pads short groups. */
  public static Optional<UUID> guid(String text) {
    return GUID.matcher(text).matches() ? Optional.of(UUID.fromString(text)) : Optional.empty();
  }

  static String identifier(@Nullable Object value) {
    if (value instanceof ByteString bytes) {
      return "b=" + Base64.getEncoder().encodeToString(bytes.bytesOrEmpty());
    }
    return (value instanceof UInteger ? "i=" : value instanceof UUID ? "g=" : "s=")
        + requireNonNullElse(value, "");
  }

  /** OPC 10000-6, 5.1.12: a semicolon would end the URI. */
  static String escape(String uri) {
    return uri.replace("%", "%25").replace(";", "%3B");
  }

  static String unescape(String uri) {
    return uri.replace("%3B", ";").replace("%3b", ";").replace("%25", "%");
  }

  Object value() {
    return value(identifier.charAt(0), identifier.substring(2));
  }

  NodeId at(int index) {
    Object value = value();
    if (value instanceof UInteger number) {
      return new NodeId(index, number);
    } else if (value instanceof UUID guid) {
      return new NodeId(index, guid);
    }
    return value instanceof ByteString bytes
        ? new NodeId(index, bytes)
        : new NodeId(index, (String) value);
  }

  public boolean isStandard() {
    return namespaceUri == null && namespaceIndex == 0;
  }

  /** The number of a numeric id in namespace 0, and otherwise -1. */
  public long standardNumber() {
    return isStandard() && identifier.charAt(0) == 'i'
        ? Long.parseLong(identifier.substring(2))
        : -1;
  }

  @Override
  public String toString() {
    return namespaceUri != null
        ? "nsu=" + escape(namespaceUri) + ";" + identifier
        : namespaceIndex == 0 ? identifier : "ns=" + namespaceIndex + ";" + identifier;
  }
}
