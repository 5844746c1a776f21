package io.github.opcuamcp.http.internal.login;

import com.google.common.net.InetAddresses;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;

/** What counts as this machine, and as safe from the network. */
public final class Addresses {
  private Addresses() {}

  /** By its spelling alone: whoever owns another name can point it here. */
  public static boolean isLoopback(String host) {
    String bare = host.replaceAll("^\\[|]$", "");
    return bare.equalsIgnoreCase("localhost")
        || (InetAddresses.isInetAddress(bare) && InetAddresses.forString(bare).isLoopbackAddress());
  }

  /** An http or https URL without a login. */
  public static URI web(String key, String text) {
    String rule = key + " must be a URL such as https://name.example, without a login.";
    try {
      var url = new URI(text);
      if (!text.matches("https?://.*") || url.getHost() == null || url.getRawUserInfo() != null) {
        throw new IllegalArgumentException(rule);
      }
      return url;
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(rule, e);
    }
  }

  /** An https URL, or an http one on this machine. */
  public static URI secure(String key, String text) {
    URI url = web(key, text);
    if (url.getScheme().equals("http") && !isLoopback(url.getHost())) {
      throw new IllegalArgumentException(
          key + " must begin with https://, or anyone on the network could pass for it.");
    }
    return url;
  }

  /** As a browser writes it in the Origin header. */
  public static String origin(URI url) {
    boolean usual =
        url.getPort() < 0 || url.getPort() == (url.getScheme().equals("https") ? 443 : 80);
    return (url.getScheme() + "://" + url.getHost() + (usual ? "" : ":" + url.getPort()))
        .toLowerCase(Locale.ROOT);
  }
}
