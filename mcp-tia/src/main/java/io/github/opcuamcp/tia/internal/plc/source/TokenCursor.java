package io.github.opcuamcp.tia.internal.plc.source;

import com.google.common.base.CharMatcher;
import io.github.opcuamcp.core.json.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A parser's position in the tokens of one source. Comments and pragmas lie between the stops. */
final class TokenCursor {
  static final int MAX_NESTING = 100;

  private static final Pattern SETTING =
      Pattern.compile(
          "(\\w++)[\\s\\h]*+:=[\\s\\h]*+(?:'([^']*+)'|\"([^\"]*+)\"|([^;,\\]\\s\\h]++))");

  private final String text;
  private final List<Token> tokens;
  private int at = -1;
  private int previous = -1;
  private int nesting;

  TokenCursor(String text) {
    this.text = text;
    this.tokens = Lexer.split(text);
    int line = tokens.isEmpty() ? 1 : tokens.get(tokens.size() - 1).line();
    tokens.add(new Token(Token.Type.END, "", "", text.length(), text.length(), line));
    at = stopAfter(-1);
  }

  private int stopAfter(int index) {
    int next = Math.min(index + 1, tokens.size() - 1);
    while (isAside(tokens.get(next).type())) {
      next++;
    }
    return next;
  }

  private static boolean isAside(Token.Type type) {
    return type == Token.Type.COMMENT
        || type == Token.Type.LINE_COMMENT
        || type == Token.Type.PRAGMA;
  }

  String text() {
    return text;
  }

  Token peek() {
    return tokens.get(at);
  }

  Token peek(int ahead) {
    int index = at;
    for (int i = 0; i < ahead; i++) {
      index = stopAfter(index);
    }
    return tokens.get(index);
  }

  Token last() {
    return tokens.get(Math.max(0, previous));
  }

  boolean at(String key) {
    return peek().is(key);
  }

  boolean at(Token.Type type) {
    return peek().type() == type;
  }

  boolean onSameLine() {
    return peek().line() == last().line() && !at(Token.Type.END);
  }

  Token next() {
    if (at(Token.Type.END)) {
      throw expected("more");
    }
    previous = at;
    at = stopAfter(at);
    return tokens.get(previous);
  }

  boolean accept(String key) {
    boolean found = at(key);
    if (found) {
      next();
    }
    return found;
  }

  void expect(String key) {
    if (!accept(key)) {
      throw expected(key);
    }
  }

  String name() {
    if (!peek().isName()) {
      throw expected("a name");
    }
    return next().text();
  }

  /** Where the comments before the next token start, for {@link #since}. */
  int mark() {
    return previous + 1;
  }

  /** All that lies between the mark and the next token. */
  List<Token> since(int mark) {
    return tokens.subList(mark, at);
  }

  /** The source from that token to the last one that was taken, on one line. */
  String spelled(Token first) {
    String spelled = text.substring(first.start(), Math.max(first.start(), last().end()));
    return spelled.indexOf('\n') < 0 ? spelled : spelled.replaceAll("\\s*\n\\s*", " ");
  }

  /** The settings of the pragmas just before the next token, by names in any letter case. */
  Map<String, String> pragmas() {
    Map<String, String> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (int i = previous + 1; i < at; i++) {
      if (tokens.get(i).type() == Token.Type.PRAGMA) {

        settings.putAll(settings(tokens.get(i).text()));
      }
    }
    return settings;
  }

  static Map<String, String> settings(String pragma) {
    Map<String, String> settings = new LinkedHashMap<>();
    for (Matcher setting = SETTING.matcher(pragma); setting.find(); ) {
      settings.put(
          setting.group(1),
          setting.group(setting.group(2) != null ? 2 : setting.group(3) != null ? 3 : 4));
    }
    return settings;
  }

  /** The comments just before the next token. */
  String comments() {
    String joined = "";
    for (int i = previous + 1; i < at; i++) {
      Token token = tokens.get(i);
      if (token.type() != Token.Type.PRAGMA && joined.length() < 20_000) {
        joined = joined.isEmpty() ? token.text().strip() : joined + "\n" + token.text().strip();
      }
    }
    return joined;
  }

  void enter() {
    if (++nesting > MAX_NESTING) {
      throw error(peek(), "this nests deeper than " + MAX_NESTING + " levels", true);
    }
  }

  void leave() {
    nesting--;
  }

  SyntaxError expected(String what) {
    Token found = peek();
    return error(
        found,
        "expected "
            + what
            + ", but found "
            + (at(Token.Type.END)
                ? "the end of the file"
                : Json.excerpt(text.substring(found.start(), found.end()))),
        false);
  }

  SyntaxError error(Token token, String problem, boolean pastLimit) {
    return new SyntaxError(
        token.line(),
        token.start() - text.lastIndexOf('\n', token.start() - 1),
        problem,
        pastLimit);
  }

  /** The comment that follows the last token on its line. */
  String trailingComment() {
    Token next = tokens.get(previous + 1);
    return isAside(next.type()) && next.type() != Token.Type.PRAGMA && next.line() == last().line()
        ? CharMatcher.whitespace().trimFrom(next.text())
        : "";
  }

  /** True if any of these keywords occurs, or the END_ of one. */
  boolean holds(Set<String> keywords) {
    return tokens.stream()
        .map(Token::key)
        .anyMatch(key -> keywords.contains(key.startsWith("END_") ? key.substring(4) : key));
  }
}
