package io.github.opcuamcp.core.internal.space.variable;

import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.types.Definition;
import io.github.opcuamcp.core.types.TypeIds;
import io.github.opcuamcp.core.types.TypeModel;
import io.github.opcuamcp.core.types.UnknownTypeException;
import io.github.opcuamcp.core.value.StructValue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.jspecify.annotations.Nullable;

/**
 * A value's words.
 *
 * @param label for the whole value
 * @param parts for its items and members, by path such as {@code Steps[2].Begun}
 */
public record Labelled(Optional<String> label, Optional<Map<String, String>> parts) {
  public static final Labelled NONE = new Labelled(Optional.empty(), Optional.empty());

  public static Labelled of(UaSession session, Labels labels, Variant value) {
    Object held = decoded(session, value.value());
    Optional<String> label = labels.label(held);
    if (label.isPresent() || !(held instanceof Object[] || held instanceof StructValue)) {
      return label.isEmpty() ? NONE : new Labelled(label, Optional.empty());
    }
    Map<String, String> parts = new LinkedHashMap<>();
    collect(session, labels, held, "", parts);
    return new Labelled(
        label, Optional.<Map<String, String>>of(parts).filter(found -> !found.isEmpty()));
  }

  private static @Nullable Object decoded(UaSession session, @Nullable Object value) {
    try {
      return value instanceof ExtensionObject object && !object.isNull()
          ? session.values().decode(object)
          : value;
    } catch (UnknownTypeException e) {
      // The value itself is marked as undecodable.
      return null;
    }
  }

  private static void collect(
      UaSession session,
      Labels labels,
      @Nullable Object value,
      String path,
      Map<String, String> parts) {
    Optional<String> label = labels.label(value);
    if (label.isPresent()) {
      parts.put(path, label.get());
    } else if (value instanceof Object[] items) {
      for (int i = 0; i < items.length; i++) {
        // A structure within a structure's ExtensionObject is left alone, which bounds the depth.
        collect(
            session,
            labels,
            path.isEmpty() ? decoded(session, items[i]) : items[i],
            path + "[" + i + "]",
            parts);
      }
    } else if (value instanceof StructValue structure) {
      TypeModel model = session.types().withTypes(List.of(structure.type().id()));
      for (Definition.Field field : model.structureOf(structure.type()).fields()) {
        // An enumeration in a structure is written by its name already.
        if (structure.fields().get(field.name()) != null
            && !model.isSubtype(field.type(), TypeIds.ENUMERATION)) {
          collect(
              session,
              Labels.ofMember(session, field.type()),
              structure.fields().get(field.name()),
              (path.isEmpty() ? "" : path + ".") + field.name(),
              parts);
        }
      }
    }
  }
}
