package io.github.opcuamcp.history.internal.reply;

import io.github.opcuamcp.core.signal.Signal;
import io.github.opcuamcp.core.signal.TimeRange;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/** The remarks of a reply, as one text. */
public final class Notes {
  private final Set<String> sentences = new LinkedHashSet<>();

  public Notes add(Optional<String> text) {
    text.ifPresent(sentences::add);
    return this;
  }

  public Notes addIf(boolean applies, String text) {
    return add(Optional.of(text).filter(unused -> applies));
  }

  public Notes addAll(Collection<String> texts) {
    sentences.addAll(texts);
    return this;
  }

  /** What the sources of some signals have to say of a range. */
  public Notes of(Collection<? extends Signal> signals, TimeRange range) {
    return addAll(
        signals.stream()
            .flatMap(
                signal ->
                    signal.notes(range).stream()
                        .map(note -> signals.size() > 1 ? signal.name() + ": " + note : note))
            .limit(4)
            .toList());
  }

  public Optional<String> text() {
    return Optional.of(String.join(" ", sentences)).filter(text -> !text.isEmpty());
  }
}
