package io.github.opcuamcp.demo.tia;

import static io.github.opcuamcp.demo.tia.Input.object;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A PLC's tags and constants. Their names are unique over all its tables. */
final class TagTables {
  record PlcTag(String name, String dataType, @Nullable String address) {}

  record Constant(String name, String dataType, String value) {}

  private record Table(String name, Named<PlcTag> tags, Named<Constant> constants) {}

  private final Named<Table> tables = new Named<>("tag table");

  TagTables() {
    addTable("Default tag table");
  }

  List<?> listing() {
    return tables.all().stream()
        .map(
            table ->
                object(
                    "name",
                    table.name(),
                    "tags",
                    table.tags().all(),
                    "constants",
                    table.constants().all()))
        .toList();
  }

  Object addTable(String name) {
    tables.add(name, new Table(name, new Named<>("tag"), new Named<>("constant")));
    return object("name", name);
  }

  PlcTag addTag(String table, String name, String dataType, Optional<String> address) {
    requireFree(name);
    return tables.get(table).tags().add(name, new PlcTag(name, dataType, address.orElse(null)));
  }

  Constant addConstant(String table, String name, String dataType, String value) {
    requireFree(name);
    return tables.get(table).constants().add(name, new Constant(name, dataType, value));
  }

  Object deleteTag(String table, String name) {
    return tables.get(table).tags().delete(name);
  }

  boolean defines(String name) {
    return tables.all().stream()
        .anyMatch(
            table ->
                table.tags().find(name).isPresent() || table.constants().find(name).isPresent());
  }

  private void requireFree(String name) {
    if (defines(name)) {
      throw Refusal.conflict("The name '" + name + "' is taken.");
    }
  }
}
