package io.github.opcuamcp.core.address;

import static java.util.Objects.requireNonNullElse;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import com.google.common.base.CharMatcher;
import io.github.opcuamcp.core.tool.TextForm;
import java.util.Base64;
import java.util.Optional;
import java.util.UUID;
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
 * @param identifier {@code i=}, {@code s=}, {@code g=} or {@code b=} and the value, in normal form;
 *     or a path of browse names that starts with a slash, which only a session can resolve
 */
@TextForm
public record NodeAddress(@Nullable String namespaceUri, int namespaceIndex, String identifier) {
  /** The URI of namespace 0. */
  public static final String UA_NAMESPACE = "http://opcfoundation.org/UA/";

  private static final Pattern GUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  /** A NodeId, or a failed attempt at one, which should get the error that explains NodeIds. */
  private static final Pattern NO_BARE_PATH =
      Pattern.compile("(?is)/.*|[\\s\\d]*|\\s*(?:nsu?|sv[ru]|[a-z])\\s*=.*");

  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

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
    if (text.startsWith("/") && text.length() > 1 && text.length() <= 4096) {
      return new NodeAddress(null, 0, text);
    }
    boolean byUri = text.startsWith("nsu=");
    int idStart = byUri || text.startsWith("ns=") ? text.indexOf(';') + 1 : 0;
    String namespace = idStart == 0 ? "0" : text.substring(byUri ? 4 : 3, idStart - 1);
    if (!text.startsWith("=", idStart + 1)
        || "isgb".indexOf(text.charAt(idStart)) < 0
        || (byUri ? namespace.isEmpty() : !isDigits(namespace, 5))) {
      throw new IllegalArgumentException(
          "must be a NodeId such as i=2253, ns=2;s=Oven or nsu=urn:line1;s=Oven (FindNodes looks one up by name)");
    }
    int index = byUri ? 0 : Integer.parseInt(namespace);
    if (index > 0xFFFF) {
      throw new IllegalArgumentException("must have a namespace index of at most 65535");
    }
    return new NodeAddress(
        byUri ? unescape(namespace) : null,
        index,
        identifier(value(text.charAt(idStart), text.substring(idStart + 2))));
  }

  /** As {@link #parse}, and takes a path without its leading slash too, as FindNodes shows it. */
  public static NodeAddress parseIdOrPath(String text) {
    return parse(isBarePath(text) ? "/" + text : text);
  }

  /** True for text that is meant as a path, and lacks the leading slash. */
  public static boolean isBarePath(String text) {
    return !text.startsWith("ns=")
        && !text.startsWith("nsu=")
        && !NO_BARE_PATH.matcher(text).matches();
  }

  private static boolean isDigits(String text, int most) {
    return !text.isEmpty() && text.length() <= most && DIGIT.matchesAllOf(text);
  }

  private static Object value(char kind, String text) {
    switch (kind) {
      case 'i' -> {
        if (!isDigits(text, 10) || Long.parseLong(text) > 0xFFFF_FFFFL) {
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
    if (isPath()) {
      throw new IllegalArgumentException("must be a NodeId here, not a path");
    }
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

  /** True for a path of browse names, such as {@code /Line1/Oven}. */
  public boolean isPath() {
    return identifier.startsWith("/");
  }

  public boolean isStandard() {
    return namespaceUri == null && namespaceIndex == 0 && !isPath();
  }

  /** The number of a numeric id in namespace 0, and otherwise -1. */
  public long standardNumber() {
    return isStandard() && identifier.charAt(0) == 'i'
        ? Long.parseLong(identifier, 2, identifier.length(), 10)
        : -1;
  }

  @Override
  public String toString() {
    return namespaceUri != null
        ? "nsu=" + escape(namespaceUri) + ";" + identifier
        : namespaceIndex == 0 ? identifier : "ns=" + namespaceIndex + ";" + identifier;
  }
}
