package io.github.opcuamcp.core.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.CaseFormat;
import java.util.regex.Pattern;

/**
 * Tells a reply's own times from texts that only look like one. A time is a string member of a
 * result record whose name says so. Free-form JSON is never touched: it holds the plant's values.
 */
final class TimeKeys {
  private static final Pattern TIME =
      Pattern.compile(
          "(?:^|_)(?:time|times|timestamp|timestamps|date|at|start|end|onset|onsets|since|until|from|to|first|last|oldest|newest|expires|ends|started|finished|created|modified|heartbeat)$");

  private TimeKeys() {}

  static JsonNode localize(String key, String text, PlantTime time) {
    if (key.equals("note") || key.equals("notes")) {
      return TextNode.valueOf(time.prose(text));
    }
    return TextNode.valueOf(
        text.endsWith("Z")
                && TIME.matcher(CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, key)).find()
            ? time.local(text)
            : text);
  }
}
