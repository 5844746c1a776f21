package io.github.opcuamcp.core.value;

import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;

/** The names of status codes, as OPC 10000-6 writes them. */
public final class Statuses {
  private Statuses() {}

  /** {@code Good}, {@code BadNoData} and so on, without the info bits; hex for an unknown code. */
  public static String name(StatusCode status) {
    return status.value() == 0
        ? "Good"
        : symbol(status)
            .orElseGet(
                () -> severity(status) + "(0x%08X)".formatted(status.value() & 0xFFFF_FFFFL));
  }

  /** {@code Low}, {@code High} or {@code Constant} for a value that is held at a limit. */
  @Internal
  public static Optional<String> limit(StatusCode status) {
    int bits = (int) (status.value() >> 8) & 3;
    return bits == 0
        ? Optional.empty()
        : Optional.of(List.of("Low", "High", "Constant").get(bits - 1));
  }

  /** True for a service's refusal that says "not now" or "not so much". */
  @Internal
  public static boolean isOverload(ToolException failure) {
    return failure.is(ErrorKind.SERVICE)
        && Set.of(
                "BadTooManyOperations",
                "BadServerTooBusy",
                "BadTcpServerTooBusy",
                "BadResourceUnavailable")
            .contains(failure.statusCode().orElse(""));
  }

  private static String severity(StatusCode status) {
    return status.isGood() ? "Good" : status.isUncertain() ? "Uncertain" : "Bad";
  }

  static Optional<String> symbol(StatusCode status) {
    return (status.value() & 0x3FFF_0000L) == 0
        ? Optional.of(severity(status))
        : StatusCodes.lookup(status.value()).map(entry -> entry[0].replaceFirst("_", ""));
  }

  /** What the standard says a code means; empty if it is not a standard one. */
  public static String description(StatusCode status) {
    return StatusCodes.lookup(status.value()).map(entry -> entry[1]).orElse("");
  }

  /** The inverse of {@link #name}. */
  public static Optional<StatusCode> parse(String name) {
    Matcher hex = Pattern.compile("(?:Good|Uncertain|Bad)\\(0x(\\p{XDigit}{8})\\)").matcher(name);
    return hex.matches()
        ? Optional.of(new StatusCode(Long.parseLong(hex.group(1), 16)))
        : Optional.ofNullable(ByName.CODES.get(name.replace("_", "")));
  }

  /** A {@code service} error for a Bad status. {@code what} says what failed, as in "Reading X". */
  public static ToolException failure(String what, StatusCode status) {
    return new ToolException(
            ErrorKind.SERVICE,
            (what + " failed with " + name(status) + ". " + description(status)).strip())
        .withStatusCode(name(status))
        .withHint(hint(name(status)));
  }

  private static String hint(String name) {
    return switch (name) {
      case "BadNodeIdUnknown", "BadNodeIdInvalid" ->
          "Look the node up with FindNodes or BrowseAll. Namespace indexes can change when a server restarts.";
      case "BadUserAccessDenied", "BadNotReadable", "BadNotWritable", "BadNotExecutable" ->
          "ReadNode shows what this user may do with the node.";
      case "BadAttributeIdInvalid" ->
          "Only variables have a value. BrowseAll shows the node's children.";
      case "BadMethodInvalid" ->
          "objectId must be the object that has the method; BrowseAll shows its methods.";
      case "BadTypeMismatch" ->
          "Compare the value with the dataType and valueRank that ReadNode shows, and with what ReadValue gives.";
      case "BadIndexRangeInvalid", "BadIndexRangeNoData" ->
          "Indexes start at 0, first must be below last, and the value must be an array that long.";
      case "BadDecodingError" ->
          "The server sent a malformed value, such as a matrix that was never set. Other values are not affected.";
      case "BadResponseTooLarge", "BadEncodingLimitsExceeded" ->
          "It is larger than one message, or than this host's memory allows. Read an array in parts with indexRange, such as 0:9999.";
      default -> "";
    };
  }

  /**
   * True for a change's result with which a gateway says that it has lost its own device's answer.
   */
  @Internal
  public static boolean isLostAnswer(StatusCode status) {
    return Set.of(
            "BadTimeout",
            "BadRequestTimeout",
            "BadRequestInterrupted",
            "BadCommunicationError",
            "BadConnectionClosed")
        .contains(name(status));
  }

  private static final class ByName {
    static final Map<String, StatusCode> CODES =
        LongStream.range(0, 3L << 14)
            .mapToObj(code -> new StatusCode(code << 16))
            .filter(code -> symbol(code).isPresent())
            .collect(
                Collectors.toUnmodifiableMap(
                    code -> name(code).replace("_", ""), code -> code, (first, second) -> first));
  }

  /** True for each way to say that the asked timestamps cannot be had. */
  public static boolean refusesTimestamps(StatusCode status) {
    return status.value() == StatusCodes.Bad_TimestampNotSupported
        || status.value() == StatusCodes.Bad_TimestampsToReturnInvalid
        || status.value() == StatusCodes.Bad_InvalidTimestampArgument;
  }
}
