package io.github.opcuamcp.core.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import io.github.opcuamcp.core.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Format 1 of a line in the audit file: {@code {"v":1,"seq":n,"prev":h,...,"hash":h}}, where {@code
 * hash} is the SHA-256 of the line's UTF-8 text before {@code ,"hash":}.
 */
record ChainedLine(long sequence, String previous, String body, String hash) {
  static final ChainedLine START = new ChainedLine(0, "", "", "0".repeat(64));
  private static final Pattern HEAD =
      Pattern.compile("\\{\"v\":\\d+,\"seq\":(\\d{1,18}),\"prev\":\"([0-9a-f]{64})\"");
  private static final Pattern TAIL = Pattern.compile(",\"hash\":\"([0-9a-f]{64})\"}");
  private static final int TAIL_LENGTH = 75;

  /** Empty for a line that lacks its start or its end, as one torn by a crash does. */
  static Optional<ChainedLine> parse(String line) {
    // An editor may have put a byte order mark before the first line.
    String text = (line.startsWith("\uFEFF") ? line.substring(1) : line).strip();
    int split = Math.max(0, text.length() - TAIL_LENGTH);
    Matcher head = HEAD.matcher(text);
    Matcher tail = TAIL.matcher(text.substring(split));
    return head.lookingAt() && tail.matches()
        ? Optional.of(
            new ChainedLine(
                Long.parseLong(head.group(1)),
                head.group(2),
                text.substring(0, split),
                tail.group(1)))
        : Optional.empty();
  }

  /** The line after this one. {@code torn} holds the broken lines that lie between the two. */
  ChainedLine next(ObjectNode record, List<String> torn) {
    ObjectNode json = Json.object().put("v", 1).put("seq", sequence + 1).put("prev", hash);
    if (!torn.isEmpty()) {
      json.put("torn", sha256(String.join("\n", torn)));
    }
    // Through UTF-8 and back, so that a lone surrogate is hashed as it is stored.
    String text = new String(Json.write(json.setAll(record)).getBytes(UTF_8), UTF_8);
    String open = text.substring(0, text.length() - 1);
    return new ChainedLine(sequence + 1, hash, open, sha256(open));
  }

  boolean isIntact() {
    return hash.equals(sha256(body));
  }

  boolean declares(List<String> torn) {
    return body.contains(
        "\"prev\":\"" + previous + "\",\"torn\":\"" + sha256(String.join("\n", torn)) + "\"");
  }

  String text() {
    return body + ",\"hash\":\"" + hash + "\"}";
  }

  private static String sha256(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString();
  }
}
