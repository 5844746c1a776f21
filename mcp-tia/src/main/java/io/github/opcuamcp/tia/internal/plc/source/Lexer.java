package io.github.opcuamcp.tia.internal.plc.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Splits a source into tokens. All the languages share their names, constants and comments. */
public final class Lexer {
  static final int MAX_TOKENS = 1_000_000;

  static final Set<String> KEYWORDS =
      Set.of(
          "IF",
          "THEN",
          "ELSIF",
          "ELSE",
          "END_IF",
          "CASE",
          "OF",
          "END_CASE",
          "FOR",
          "TO",
          "BY",
          "DO",
          "END_FOR",
          "WHILE",
          "END_WHILE",
          "REPEAT",
          "UNTIL",
          "END_REPEAT",
          "AND",
          "OR",
          "XOR",
          "NOT",
          "MOD",
          "RETURN",
          "EXIT",
          "CONTINUE",
          "GOTO",
          "REGION",
          "END_REGION");
  private static final Set<String> DATES =
      Set.of(
          "D",
          "DATE",
          "DT",
          "DATE_AND_TIME",
          "LDT",
          "DTL",
          "TOD",
          "LTOD",
          "TIME_OF_DAY",
          "LTIME_OF_DAY");
  private static final List<String> PAIRS =
      List.of(":=", "=>", "<=", ">=", "<>", "==", "**", "..", "+=", "-=", "*=", "/=", "?=");
  private static final String SINGLES = "()[],;:.+-*/=<>&^?";
  private static final List<String> SIGNS = SINGLES.chars().mapToObj(Character::toString).toList();

  private final String text;
  private final List<Token> tokens = new ArrayList<>();
  private int at;
  private int line = 1;
  private boolean commentsNest = true;

  private Lexer(String text) {
    this.text = text;
  }

  /** With comments. The text's lines must end with LF. */
  public static List<Token> split(String text) {
    var lexer = new Lexer(text);
    while (lexer.at < text.length()) {
      lexer.next();
    }
    return lexer.tokens;
  }

  private char peek(int index) {
    return index < text.length() ? text.charAt(index) : '\0';
  }

  private static boolean inWord(char letter) {
    return letter == '_' || Character.isLetterOrDigit(letter);
  }

  private static boolean isDigit(char letter) {
    return letter >= '0' && letter <= '9';
  }

  private int wordEnd(int from) {
    int end = from;
    while (inWord(peek(end))) {
      end++;
    }
    return end;
  }

  private int lineEnd(int from) {
    int end = text.indexOf('\n', from);
    return end < 0 ? text.length() : end;
  }

  private void next() {
    char first = text.charAt(at);
    char second = peek(at + 1);
    if (first == '\n') {
      line++;
      at++;
    } else if (first == ' '
        || first == '\t'
        || first == '\uFEFF'
        || first == '\u001A'
        || first == '\f'
        || Character.isSpaceChar(first)) {
      at++; // Files that were joined have a byte order mark within, and old ones end with Ctrl-Z.
    } else if (first == '/' && second == '/') {
      add(Token.Type.LINE_COMMENT, text.substring(at + 2, lineEnd(at)), "", lineEnd(at));
    } else if (first == '(' && second == '*') {
      enclosed(Token.Type.COMMENT, "(*", "*)");
    } else if (first == '(' && text.startsWith("(/*", at)) {
      enclosed(Token.Type.COMMENT, "(/*", "*/)");
    } else if (first == '/' && second == '*') {
      enclosed(Token.Type.COMMENT, "/*", "*/");
    } else if (first == '{') {
      pragma();
    } else if (first == '"') {
      int end = closing(at);
      if (peek(end) == '#' && inWord(peek(end + 1))) {
        literal(wordEnd(end + 1)); // A named value: "Type"#Value.
      } else {
        add(Token.Type.QUOTED, name(at, end), "", end);
      }
    } else if (first == '\'') {
      literal(closing(at));
    } else if (first == '#' && second == '"') {
      int end = closing(at + 1);
      add(Token.Type.LOCAL, name(at + 1, end), "", end);
    } else if (first == '#' && inWord(second)) {
      int end = wordEnd(at + 1);
      add(Token.Type.LOCAL, text.substring(at + 1, end), "", end);
    } else if (first == '%' && inWord(second)) {
      int end = addressEnd(at + 1);
      add(Token.Type.ADDRESS, text.substring(at, end).toUpperCase(Locale.ROOT), "", end);
    } else if (isDigit(first)) {
      number();
    } else if (inWord(first)) {
      word();
    } else {
      sign(first, second);
    }
  }

  private void sign(char first, char second) {
    if (second == '=' || second == '>' || second == first) {
      for (String pair : PAIRS) {
        if (text.startsWith(pair, at)) {
          add(Token.Type.SIGN, pair, pair, at + 2);
          return;
        }
      }
    }
    int index = SINGLES.indexOf(first);
    if (first == '\0') {
      throw error(
          "this NUL suggests UTF-16 without a byte order mark; pass charset, such as UTF-16LE",
          false);
    } else if (index < 0) {
      throw error("the character U+%04X has no meaning here".formatted((int) first), false);
    }
    add(Token.Type.SIGN, SIGNS.get(index), SIGNS.get(index), at + 1);
  }

  private int addressEnd(int from) {
    int end = wordEnd(from);
    while (peek(end) == '.'
        && (isDigit(peek(end + 1))
            || (text.regionMatches(true, from, "DB", 0, 2)
                && text.regionMatches(true, end + 1, "DB", 0, 2)))) {
      end = wordEnd(end + 1);
    }
    return end;
  }

  private void number() {
    int end = wordEnd(at);
    if (peek(end) == '#') {
      end = wordEnd(end + 1);
    } else {
      end = peek(end) == '.' && isDigit(peek(end + 1)) ? wordEnd(end + 1) : end;
      end = exponentEnd(end);
    }
    literal(end);
  }

  private int exponentEnd(int end) {
    boolean signed =
        Character.toUpperCase(peek(end - 1)) == 'E'
            && (peek(end) == '+' || peek(end) == '-')
            && isDigit(peek(end + 1));
    return signed ? wordEnd(end + 1) : end;
  }

  private void word() {
    int end = wordEnd(at);
    String word = text.substring(at, end);
    String key = word.toUpperCase(Locale.ROOT);
    if (peek(end) == '#' && !KEYWORDS.contains(key)) {
      typed(key, end + 1);
      return;
    }
    boolean isMember = !tokens.isEmpty() && tokens.get(tokens.size() - 1).is(".");
    add(Token.Type.WORD, word, key, end);
    if (!isMember && (key.equals("TITLE") || key.equals("REGION") || key.equals("END_REGION"))) {
      int from = at;
      while (peek(from) == '\t' || Character.isSpaceChar(peek(from))) {
        from++;
      }
      boolean title = key.equals("TITLE");
      if (title ? peek(from) == '=' && peek(from + 1) != '>' : peek(from) != ':') {
        add(
            Token.Type.TEXT,
            text.substring(title ? from + 1 : from, lineEnd(at)).strip(),
            "",
            lineEnd(at));
      }
    }
  }

  /** Such as T#5s, W#16#FF, DT#2024-01-31-12:00:00, WSTRING#'a' or P#DB1.DBX0.0. */
  private void typed(String prefix, int from) {
    if (peek(from) == '\'') {
      literal(closing(from));
      return;
    } else if (prefix.equals("P") && (peek(from) == '#' || peek(from) == '"')) {
      add(Token.Type.SIGN, "P#", "P#", from);
      return;
    }
    boolean date = DATES.contains(prefix);
    int end = wordEnd(peek(from) == '-' || peek(from) == '+' ? from + 1 : from);
    while ((peek(end) == '#'
            || peek(end) == '.'
            || (date && (peek(end) == '-' || peek(end) == ':')))
        && inWord(peek(end + 1))) {
      end = wordEnd(end + 1);
    }
    literal(prefix.endsWith("REAL") ? exponentEnd(end) : end);
  }

  private void literal(int end) {
    add(Token.Type.LITERAL, text.substring(at, end), "", end);
  }

  private String name(int quote, int end) {
    String name = text.substring(quote + 1, end - 1);
    return name.indexOf('$') < 0 ? name : name.replaceAll("\\$([$\"])", "$1");
  }

  /** Just past the quote that closes the one at {@code open}. A $ escapes a character. */
  private int closing(int open) {
    char quote = text.charAt(open);
    for (int i = open + 1; i < text.length() && text.charAt(i) != '\n'; i++) {
      if (text.charAt(i) == quote) {
        return i + 1;
      } else if (text.charAt(i) == '$' && (peek(i + 1) == quote || peek(i + 1) == '$')) {
        i++;
      }
    }
    throw error("this " + quote + " is not closed on its line", false);
  }

  private void pragma() {
    int end = at + 1;
    while (peek(end) != '}') {
      if (end >= text.length()) {
        throw error("this { is never closed", false);
      }
      end = peek(end) == '\'' || peek(end) == '"' ? closing(end) : end + 1;
    }
    spanning(Token.Type.PRAGMA, text.substring(at + 1, end), end + 1);
  }

  private void enclosed(Token.Type type, String open, String close) {
    int first = text.indexOf(close, at + open.length());
    if (first < 0) {
      throw error("this comment is never closed", false);
    }
    // Comments nest. One whose inner marks do not pair up ends at its first closing mark.
    int end = at + open.length();
    for (int depth = 1; commentsNest; ) {
      if (end >= text.length()) {
        commentsNest = false;
      } else if (text.startsWith(close, end) && --depth == 0) {
        break;
      } else if (text.startsWith(open, end)) {
        depth++;
        end++;
      }
      end++;
    }
    end = commentsNest ? end : first;
    spanning(type, text.substring(at + open.length(), end), end + close.length());
  }

  private void spanning(Token.Type type, String content, int end) {
    add(type, content, "", end);
    for (int i = content.indexOf('\n'); i >= 0; i = content.indexOf('\n', i + 1)) {
      line++;
    }
  }

  private void add(Token.Type type, String content, String key, int end) {
    if (tokens.size() == MAX_TOKENS) {
      throw error("the file has more than " + MAX_TOKENS + " tokens", true);
    }
    tokens.add(new Token(type, content, key, at, end, line));
    at = end;
  }

  private SyntaxError error(String problem, boolean pastLimit) {
    return new SyntaxError(line, at - text.lastIndexOf('\n', at - 1), problem, pastLimit);
  }
}
