package io.github.opcuamcp.demo.tia;

import static io.github.opcuamcp.demo.tia.Input.object;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A block or data type. It is made empty, from SCL, or from SimaticML, which is then exported as it
 * came.
 */
final class Block {
  private final String name;
  private final String type;
  private final String language;
  private final int number;
  private final Map<String, String> header = new TreeMap<>();
  private Optional<String> instanceOf = Optional.empty();
  private Optional<SclBlock> source = Optional.empty();
  private Optional<String> imported = Optional.empty();
  private boolean consistent;

  Block(String name, String type, String language, int number) {
    this.name = name;
    this.type = type;
    this.language = language;
    this.number = number;
  }

  Block ofFb(Optional<String> fb) {
    instanceOf = fb;
    return this;
  }

  Block withSource(SclBlock scl) {
    source = Optional.of(scl);
    return this;
  }

  Block withXml(String xml) {
    imported = Optional.of(xml);
    return this;
  }

  String name() {
    return name;
  }

  String type() {
    return type;
  }

  String language() {
    return language;
  }

  int number() {
    return number;
  }

  Optional<String> instanceOf() {
    return instanceOf;
  }

  Optional<SclBlock> source() {
    return source;
  }

  boolean isConsistent() {
    return consistent;
  }

  void consistent(boolean yes) {
    consistent = yes;
  }

  Object set(String attribute, String value) {
    if (!List.of("HeaderAuthor", "HeaderFamily", "HeaderName", "HeaderVersion")
        .contains(attribute)) {
      throw Refusal.openness("A block has no attribute " + attribute + ".");
    }
    header.put(attribute, value);
    return object(attribute, value);
  }

  Object summary() {
    Map<String, @Nullable Object> summary =
        object(
            "name",
            name,
            "type",
            type,
            "language",
            language,
            "number",
            number,
            "isConsistent",
            consistent,
            "isKnowHowProtected",
            false);
    instanceOf.ifPresent(fb -> summary.put("instanceOfName", fb));
    return summary;
  }

  /** What a fingerprint covers. */
  String content() {
    return header + xml(Instant.EPOCH, "None");
  }

  String xml(Instant created, String options) {
    Map<String, String> attributes = new TreeMap<>(header);
    attributes.putAll(
        Map.of(
            "Name",
            name,
            "Number",
            Integer.toString(number),
            "ProgrammingLanguage",
            language,
            "MemoryLayout",
            "Optimized"));
    instanceOf.ifPresent(fb -> attributes.put("InstanceOfName", fb));
    return imported.orElseGet(
        () ->
            SimaticMlWriter.write(
                type.equals("UDT") ? "SW.Types.PlcStruct" : "SW.Blocks." + type,
                attributes,
                source,
                created,
                options));
  }
}
