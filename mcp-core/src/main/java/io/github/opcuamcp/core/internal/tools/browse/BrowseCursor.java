package io.github.opcuamcp.core.internal.tools.browse;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.tool.TextForm;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a listing goes on. It holds all that is needed to walk there again, so it outlives the
 * cached walk and the session; {@code history} shows whether the address space is still the same.
 */
@TextForm
public record BrowseCursor(NodeAddress start, int maxDepth, int offset, int history) {
  private static final Pattern TEXT =
      Pattern.compile("(?s)([1-9]\\d?) ([1-9]\\d{0,6}) (-?\\d{1,10}) (.+)");

  public static BrowseCursor parse(String token) {
    try {
      Matcher parts = TEXT.matcher(new String(Base64.getUrlDecoder().decode(token), UTF_8));
      if (parts.matches()) {
        return new BrowseCursor(
            NodeAddress.parse(parts.group(4)),
            Integer.parseInt(parts.group(1)),
            Integer.parseInt(parts.group(2)),
            Integer.parseInt(parts.group(3)));
      }
    } catch (IllegalArgumentException e) {
      // Every fault gets the same advice.
    }
    throw new IllegalArgumentException("must be the cursor of an earlier reply, unchanged");
  }

  @Override
  public String toString() {
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString((maxDepth + " " + offset + " " + history + " " + start).getBytes(UTF_8));
  }
}
