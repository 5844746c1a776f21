package io.github.opcuamcp.core.settings;

import static java.util.Objects.requireNonNullElse;

import io.github.opcuamcp.core.tool.TextForm;
import java.net.URL;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An {@code opc.tcp} URL in a normal form, so that two spellings of one address are equal. */
@TextForm
public record EndpointUrl(String host, int port, String path) {
  private static final Pattern URL =
      Pattern.compile(
          "(?i)opc\\.tcp://(\\[[0-9a-f:.]+]|[\\p{L}\\p{N}._-]+)(?::(\\d{1,5}))?(/[^\\s\\p{Cntrl}]*)?");

  public static EndpointUrl parse(String text) {
    Matcher url = URL.matcher(text.strip());
    int port = !url.matches() ? 0 : url.group(2) == null ? 4840 : Integer.parseInt(url.group(2));
    if (port < 1 || port > 65535) {
      throw new IllegalArgumentException(
          "must be a URL such as opc.tcp://10.0.0.5:4840, with no user name in it");
    }
    String path = requireNonNullElse(url.group(3), "");
    return new EndpointUrl(
        url.group(1).toLowerCase(Locale.ROOT), port, path.equals("/") ? "" : path);
  }

  /**
   * Matches host, port and path each by itself, and a wildcard among digits and dots matches only
   * those, so that {@code 10.0.0.*} admits no name such as {@code 10.0.0.example.org}. A pattern
   * without a path admits any path.
   */
  public boolean matches(Glob pattern) {
    Matcher parts =
        Pattern.compile("(?i)opc\\.tcp://(\\[[^]]+]|[^:/]+)(?::([^/]+))?(/.*)?")
            .matcher(pattern.pattern());
    if (!parts.matches()) {
      return pattern.pattern().equals("*");
    }
    String hosts = parts.group(1).toLowerCase(Locale.ROOT);
    boolean numeric = hosts.matches("[\\d.*?]*\\d[\\d.*?]*");
    return new Glob(hosts).matches(host)
        && (!numeric || host.matches("\\d+(\\.\\d+){3}"))
        && new Glob(requireNonNullElse(parts.group(2), hosts.equals("*") ? "*" : "4840"))
            .matches(Integer.toString(port))
        && (parts.group(3) == null
            || new Glob(parts.group(3)).matches(path.isEmpty() ? "/" : path));
  }

  @Override
  public String toString() {
    return "opc.tcp://" + host + ":" + port + path;
  }
}
