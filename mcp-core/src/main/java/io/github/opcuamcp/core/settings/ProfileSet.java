package io.github.opcuamcp.core.settings;

import io.github.opcuamcp.core.tool.TextForm;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;

/** The selected profiles. Names are open, so any pack can add one; {@code full} selects all. */
@TextForm
public record ProfileSet(Set<String> names) {
  public static final ProfileSet FULL = parse("full");

  public ProfileSet {
    names = Collections.unmodifiableSet(new LinkedHashSet<>(names));
  }

  /** Splits on comma, plus, semicolon, bar and white space, and ignores case. */
  public static ProfileSet parse(String list) {
    Set<String> names =
        new LinkedHashSet<>(Arrays.asList(list.toLowerCase(Locale.ROOT).split("[,+;|\\s]+")));
    names.remove("");
    if (names.isEmpty()) {
      throw new IllegalArgumentException("must name at least one profile, such as core or full");
    }
    return new ProfileSet(names);
  }

  public boolean selects(String profile) {
    return names.contains("full") || names.contains(profile);
  }

  @Override
  public String toString() {
    return String.join(",", names);
  }
}
