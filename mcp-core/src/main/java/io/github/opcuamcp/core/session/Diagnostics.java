package io.github.opcuamcp.core.session;

import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import io.github.opcuamcp.core.value.Statuses;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.types.builtin.DiagnosticInfo;
import org.eclipse.milo.opcua.stack.core.types.structured.RequestHeader;
import org.jspecify.annotations.Nullable;

/** Puts a response's DiagnosticInfo into words (OPC 10000-4, 7.12). */
record Diagnostics(List<String> strings) {
  /** Each operation's symbol, text, additional information and inner status. */
  private static final long OPERATION_LEVEL = 0x3E0;

  static RequestHeader asking(RequestHeader header) {
    return new RequestHeader(
        header.getAuthenticationToken(),
        header.getTimestamp(),
        header.getRequestHandle(),
        uint(OPERATION_LEVEL),
        header.getAuditEntryId(),
        header.getTimeoutHint(),
        header.getAdditionalHeader());
  }

  Optional<String> text(@Nullable DiagnosticInfo info) {
    if (info == null) {
      return Optional.empty();
    }
    return Stream.of(
            at(info.symbolicId()),
            at(info.localizedText()),
            Optional.ofNullable(info.additionalInfo()),
            Optional.ofNullable(info.innerStatusCode())
                .filter(status -> !status.isGood())
                .map(Statuses::name),
            text(info.innerDiagnosticInfo()))
        .flatMap(Optional::stream)
        .filter(part -> !part.isBlank())
        .distinct()
        .reduce((first, second) -> first + ": " + second);
  }

  private Optional<String> at(int index) {
    return index >= 0 && index < strings.size()
        ? Optional.ofNullable(strings.get(index))
        : Optional.empty();
  }
}
