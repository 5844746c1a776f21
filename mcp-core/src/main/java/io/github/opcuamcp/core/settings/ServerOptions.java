package io.github.opcuamcp.core.settings;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.CaseFormat;
import io.github.opcuamcp.core.json.Json;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * What one configured server needs beyond the usual. Only the operator sets these, never a tool.
 */
public final class ServerOptions {
  /** Tolerates nothing, and leaves the rest to the server and the tools. */
  public static final ServerOptions NONE = builder().build();

  /** A fault of equipment that cannot be changed. */
  public enum Tolerance {
    /** A pinned certificate counts outside its validity period. */
    EXPIRED_CERTIFICATE,
    /** A pinned certificate may name another ApplicationUri than the server does. */
    CERTIFICATE_URI,
    /** The password is sent unencrypted if the server offers no other way. */
    CLEAR_PASSWORD;

    /** The name in settings. */
    public String key() {
      return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, name());
    }
  }

  private final Set<Tolerance> tolerances;
  private final List<String> locales;
  private final Optional<Charset> charset;
  private final Optional<Duration> timeout;

  private ServerOptions(Builder from) {
    tolerances = Collections.unmodifiableSet(EnumSet.copyOf(from.tolerances));
    locales = List.copyOf(from.locales);
    charset = from.charset;
    timeout = from.timeout;
  }

  public static Builder builder() {
    return new Builder();
  }

  public Set<Tolerance> tolerances() {
    return tolerances;
  }

  public List<String> locales() {
    return locales;
  }

  public Optional<Charset> charset() {
    return charset;
  }

  public Optional<Duration> timeout() {
    return timeout;
  }

  /** Collects options. A value that cannot work is refused at once. */
  public static final class Builder {
    private final EnumSet<Tolerance> tolerances = EnumSet.noneOf(Tolerance.class);
    private final List<String> locales = new ArrayList<>();
    private Optional<Charset> charset = Optional.empty();
    private Optional<Duration> timeout = Optional.empty();

    private Builder() {}

    public Builder tolerate(Tolerance tolerance) {
      tolerances.add(tolerance);
      return this;
    }

    /** Adds a language for the server's texts, such as {@code de-DE}. The first is preferred. */
    public Builder locale(String tag) {
      Locale locale = Locale.forLanguageTag(tag);
      if (!locale.toLanguageTag().equalsIgnoreCase(tag)
          || !List.of(Locale.getISOLanguages()).contains(locale.getLanguage())) {
        throw new IllegalArgumentException(
            "must be a language such as de, or with its country de-DE; "
                + Json.excerpt(tag)
                + " is not");
      }
      locales.add(locale.toLanguageTag());
      return this;
    }

    /** The character set of text that is not UTF-8, and of text that is written. */
    public Builder charset(Charset set) {
      String ascii = "Az09 ";
      if (!set.canEncode() || !Arrays.equals(ascii.getBytes(set), ascii.getBytes(US_ASCII))) {
        throw new IllegalArgumentException(
            "must be a character set that extends ASCII, such as windows-1252; "
                + set
                + " does not");
      }
      charset = Optional.of(set);
      return this;
    }

    /**
     * How long one request may take. It replaces a call's usual 30 s, and can extend a longer one.
     */
    public Builder timeout(Duration limit) {
      if (limit.compareTo(Duration.ofSeconds(1)) < 0
          || limit.compareTo(Duration.ofMinutes(10)) > 0) {
        throw new IllegalArgumentException("must be from 1s to 10m");
      }
      timeout = Optional.of(limit);
      return this;
    }

    public ServerOptions build() {
      return new ServerOptions(this);
    }
  }
}
