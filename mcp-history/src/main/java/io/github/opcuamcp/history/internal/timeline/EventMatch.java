package io.github.opcuamcp.history.internal.timeline;

import com.google.common.base.Strings;
import io.github.opcuamcp.core.internal.ua.event.StandardField;
import io.github.opcuamcp.core.signal.Events;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.jspecify.annotations.Nullable;

/** Picks events by their source and their text, whatever the case. */
public record EventMatch(Optional<String> sourceName, Optional<String> text)
    implements Predicate<List<Variant>> {
  public static final String SOURCE_DOC = "Only this source.";
  public static final String TEXT_DOC = "Only with this in the message or name.";

  @Override
  public boolean test(List<Variant> event) {
    return (sourceName.isEmpty()
            || sourceName.get().equalsIgnoreCase(textOf(event, StandardField.SOURCE_NAME)))
        && (text.isEmpty()
            || has(event, StandardField.MESSAGE, text.get())
            || has(event, StandardField.CONDITION_NAME, text.get()));
  }

  public boolean any() {
    return sourceName.isPresent() || text.isPresent();
  }

  private static boolean has(List<Variant> event, StandardField field, String part) {
    String whole = textOf(event, field);
    return whole != null && whole.toLowerCase(Locale.ROOT).contains(part.toLowerCase(Locale.ROOT));
  }

  /** A field's text, localized or not; null if it has none. */
  public static @Nullable String textOf(List<Variant> event, StandardField field) {
    LocalizedText localized = Events.get(event, field, LocalizedText.class);
    return Strings.emptyToNull(
        localized == null ? Events.get(event, field, String.class) : localized.text());
  }
}
