package io.github.opcuamcp.tia.internal.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ToolException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A method and a path in which each {@code {name}} stands for one argument. */
public record Template(String method, String path) {
  private static final Pattern FORM =
      Pattern.compile("(GET|POST|PUT|PATCH|DELETE) +((?:/(?:[\\w.~-]+|\\{\\w+}))+/?)");
  private static final Pattern NAME = Pattern.compile("\\{(\\w+)}");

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
    ObjectNode rest = Json.object().setAll(arguments);
    String filled =
        NAME.matcher(path)
            .replaceAll(
                found -> {
                  rest.remove(found.group(1));
                  return segment(found.group(1), arguments.path(found.group(1)).asText());
                });
    if (!method.equals("GET") && !method.equals("DELETE")) {
      return new Request(route, method, filled, Optional.of(rest), Optional.empty());
    }
    var query = new StringJoiner("&", "?", "").setEmptyValue("");
    rest.properties()
        .forEach(member -> query.add(member.getKey() + "=" + encode(member.getValue().asText())));
    return new Request(route, method, filled + query, Optional.empty(), Optional.empty());
  }

  private static String segment(String argument, String value) {
    // Servers resolve these even when they are percent-encoded (RFC 3986, 6.2.2).
    if (value.isBlank() || value.equals(".") || value.equals("..")) {
      throw ToolException.invalidArgument(argument, "must be a name, not blank, . or ..");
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
