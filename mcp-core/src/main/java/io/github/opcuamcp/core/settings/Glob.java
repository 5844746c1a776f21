package io.github.opcuamcp.core.settings;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A pattern in which {@code *} is any text and {@code ?} any one character. A backslash makes the
 * next {@code *}, {@code ?} or backslash literal.
 */
public record Glob(String pattern) {
  private static final int ANY_TEXT = -1;
  private static final int ANY_ONE = -2;

  /** Takes time in proportion to the two lengths, whatever the pattern. */
  public boolean matches(String text) {
    int[] want = tokens();
    int[] have = text.codePoints().toArray();
    int at = 0;
    int star = -1;
    int resume = 0;
    int i = 0;
    while (i < have.length) {
      if (at < want.length && want[at] == ANY_TEXT) {
        star = at++;
        resume = i;
      } else if (at < want.length && (want[at] == ANY_ONE || want[at] == have[i])) {
        at++;
        i++;
      } else if (star >= 0) {
        at = star + 1;
        i = ++resume;
      } else {
        return false;
      }
    }
    return Arrays.stream(want, at, want.length).allMatch(token -> token == ANY_TEXT);
  }

  /** True if the pattern has no wildcard. */
  public boolean isLiteral() {
    return Arrays.stream(tokens()).allMatch(token -> token >= 0);
  }

  /** The one text that a pattern without a wildcard matches. */
  public String literal() {
    int[] tokens = tokens();
    return new String(tokens, 0, tokens.length);
  }

  private int[] tokens() {
    int[] chars = pattern.codePoints().toArray();
    IntStream.Builder tokens = IntStream.builder();
    int i = 0;
    while (i < chars.length) {
      int c = chars[i++];
      if (c == '\\' && i < chars.length && "*?\\".indexOf(chars[i]) >= 0) {
        tokens.add(chars[i++]);
      } else {
        tokens.add(c == '*' ? ANY_TEXT : c == '?' ? ANY_ONE : c);
      }
    }
    return tokens.build().toArray();
  }

  @Override
  public String toString() {
    return pattern;
  }
}
