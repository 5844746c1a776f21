package io.github.opcuamcp.core.call;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.internal.ua.wire.ServerText;
import io.github.opcuamcp.core.json.Json;

/** Flags a reply in which a server's bytes stand as marks, whichever tool made it. */
final class ForeignText {
  private static final String FLAG = "textNotUtf8";
  private static final String NOTE =
      "The server sent text that is not UTF-8. Each ⟦XX⟧ is one byte in hex; do not guess the character. Passed back as it stands, it keeps that byte. The operator can set the server's charset, such as windows-1252.";

  private ForeignText() {}

  /** What the flag adds to a reply that holds this JSON. */
  static int roomFor(byte[] json) {
    return ServerText.hasMarks(json) ? FLAG.length() + 8 : 0;
  }

  static Reply flagged(Reply reply, int budget) {
    if (!reply.hasMarks() || !(reply.json() instanceof ObjectNode json)) {
      return reply;
    }
    ObjectNode flagged = Json.object().<ObjectNode>setAll(json).put(FLAG, true);
    Reply explained = reply.with(Json.object().<ObjectNode>setAll(flagged).put("textNote", NOTE));
    return explained.size() <= budget ? explained : reply.with(flagged);
  }
}
