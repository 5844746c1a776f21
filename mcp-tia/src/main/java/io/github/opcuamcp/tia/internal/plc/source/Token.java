package io.github.opcuamcp.tia.internal.plc.source;

/**
 * A word, name, constant, sign or comment of a source.
 *
 * @param text without the quotes of a name, the # of a local one or the marks of a comment
 * @param key a word in upper case, or a sign; else empty, so that no name passes for a keyword
 */
public record Token(Token.Type type, String text, String key, int start, int end, int line) {
  /** TEXT is the rest of a line after TITLE =, REGION or END_REGION. */
  public enum Type {
    WORD,
    QUOTED,
    LOCAL,
    ADDRESS,
    LITERAL,
    SIGN,
    PRAGMA,
    TEXT,
    LINE_COMMENT,
    COMMENT,
    END
  }

  boolean is(String wanted) {
    return key.equals(wanted);
  }

  boolean isName() {
    return type == Type.WORD || type == Type.QUOTED;
  }

  /** True for a word of the language, whose letter case means nothing. */
  public boolean isKeyword() {
    return Lexer.KEYWORDS.contains(key) || key.equals("TRUE") || key.equals("FALSE");
  }
}
