package io.github.opcuamcp.tia.internal.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ToolException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A method and a path in which each {@code {name}} stands for one argument. */
public record Template(String method, String path) {
  private static final Pattern FORM =
      Pattern.compile("(GET|POST|PUT|PATCH|DELETE) +((?:/(?:[\\w.~-]+|\\{\\w+}))+/?)");
  private static final Pattern NAME = Pattern.compile("\\{(\\w+)}");
  private static final Splitter SLASHES = Splitter.on(CharMatcher.anyOf("/\\")).trimResults();

  static Template parse(String text) {
    Matcher form = FORM.matcher(text.strip());
    if (!form.matches()) {
      throw new IllegalArgumentException(
          "must be a method in capitals and a path, such as GET /plcs/{plc}/blocks");
    }
    return new Template(form.group(1), form.group(2));
  }

  public List<String> names() {
    return NAME.matcher(path).results().map(found -> found.group(1)).toList();
  }

  /** Arguments that the path does not take go into the body, or without one into the query. */
  Request fill(Route route, ObjectNode arguments) {
    return fill(route, arguments, Set.of());
  }

  /** For a plan: the names that are not known yet stay in the path as {@code {name}}. */
  public Request fill(Route route, ObjectNode arguments, Set<String> open) {
    ObjectNode rest = Json.object().setAll(arguments);
    String filled =
        NAME.matcher(path)
            .replaceAll(
                found -> {
                  rest.remove(found.group(1));
                  return open.contains(found.group(1))
                      ? found.group()
                      : segment(found.group(1), arguments.path(found.group(1)).asText());
                });
    if (!method.equals("GET") && !method.equals("DELETE")) {
      return new Request(route, method, filled, Optional.of(rest), Optional.empty());
    }
    var query = new StringJoiner("&", "?", "").setEmptyValue("");
    rest.properties()
        .forEach(member -> query.add(member.getKey() + "=" + encode(member.getValue().asText())));
    return new Request(route, method, filled + query, Optional.empty(), Optional.empty());
  }

  /**
   * False for a name that could lead to another route even when it is percent-encoded. Servers
   * resolve encoded dot segments (RFC 3986, 6.2.2), and some decode slashes before they do so.
   */
  public static boolean canCarry(String name) {
    return !name.isBlank()
        && SLASHES.splitToStream(name).noneMatch(part -> part.equals(".") || part.equals(".."));
  }

  private static String segment(String argument, String value) {
    if (!canCarry(value)) {
      throw ToolException.invalidArgument(
              argument, "must be a name that is not blank and has no . or .. as a path segment")
          .withHint(
              "Such a name could lead to another route of the bridge. A person can rename it in TIA Portal.");
    }
    return encode(value);
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("*", "%2A");
  }

  @Override
  public String toString() {
    return method + " " + path;
  }
}
