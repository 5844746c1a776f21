package io.github.opcuamcp.demo.tia;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Things of one kind by name, in the order of their creation. Like TIA Portal, it ignores case. */
final class Named<T> {
  private final Map<String, T> items = new LinkedHashMap<>();
  private final String what;

  Named(String what) {
    this.what = what;
  }

  T add(String name, T item) {
    if (items.putIfAbsent(key(name), item) != null) {
      throw Refusal.conflict("There is a " + what + " '" + name + "' already.");
    }
    return item;
  }

  void put(String name, T item) {
    items.put(key(name), item);
  }

  Optional<T> find(String name) {
    return Optional.ofNullable(items.get(key(name)));
  }

  T get(String name) {
    return find(name).orElseThrow(() -> Refusal.notFound(what, name));
  }

  Object delete(String name) {
    if (items.remove(key(name)) == null) {
      throw Refusal.notFound(what, name);
    }
    return Map.of("deleted", name);
  }

  List<T> all() {
    return List.copyOf(items.values());
  }

  private static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
