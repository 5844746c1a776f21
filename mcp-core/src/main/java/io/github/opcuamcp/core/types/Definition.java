package io.github.opcuamcp.core.types;

import io.github.opcuamcp.core.address.NodeAddress;
import java.util.List;
import java.util.Optional;

/** What a DataType's values consist of (OPC 10000-3, 5.8 and 8.47). */
public sealed interface Definition {
  /** A built-in type, an abstract one, or a subtype that is encoded as its supertype is. */
  record Simple() implements Definition {}

  /**
   * A structure or a union. Inherited fields come first.
   *
   * @param hasOptionalFields true if values start with an encoding mask. A
   *     StructureWithOptionalFields has one even when none of its fields is optional
   */
  record Structure(boolean isUnion, List<Field> fields, boolean hasOptionalFields)
      implements Definition {
    public Structure {
      fields = List.copyOf(fields);
      hasOptionalFields = hasOptionalFields || fields.stream().anyMatch(Field::optional);
    }

    public Structure(boolean isUnion, List<Field> fields) {
      this(isUnion, fields, false);
    }
  }

  record Enumeration(List<Item> items) implements Definition {
    public Enumeration {
      items = List.copyOf(items);
    }

    public Optional<String> nameOf(long value) {
      return items.stream().filter(item -> item.value() == value).map(Item::name).findFirst();
    }
  }

  /** Named bits of an unsigned integer, or of a subtype of the OptionSet structure. */
  record OptionSet(List<Item> bits) implements Definition {
    public OptionSet {
      bits = List.copyOf(bits);
    }
  }

  /**
   * The source does not say. Values of such a type are marked, never guessed.
   *
   * @param statusCode the name of the status with which a server withheld the type
   */
  record Unknown(String reason, Optional<String> statusCode) implements Definition {
    public Unknown(String reason) {
      this(reason, Optional.empty());
    }
  }

  /** An enumeration's value, or an option set's bit number, with its name. */
  record Item(String name, long value, String description) {}

  /**
   * A field of a structure.
   *
   * @param valueRank -1 for a scalar, 1 for an array, more for a matrix
   * @param arrayDimensions the most items in each dimension, where 0 is no limit; may be empty. A
   *     lone 1 becomes 0
   * @param maxStringLength in bytes; 0 for no limit
   */
  record Field(
      String name,
      NodeAddress type,
      int valueRank,
      List<Long> arrayDimensions,
      long maxStringLength,
      boolean optional,
      boolean allowSubtypes,
      String description) {
    public Field {
      // Python's asyncua and some companion models give open arrays the length 1.
      arrayDimensions =
          arrayDimensions.equals(List.of(1L)) ? List.of(0L) : List.copyOf(arrayDimensions);
    }

    public static Field of(String name, NodeAddress type, int valueRank) {
      return new Field(name, type, valueRank, List.of(), 0, false, false, "");
    }

    Field withType(NodeAddress other) {
      return new Field(
          name,
          other,
          valueRank,
          arrayDimensions,
          maxStringLength,
          optional,
          allowSubtypes,
          description);
    }

    public Field asOptional() {
      return new Field(
          name,
          type,
          valueRank,
          arrayDimensions,
          maxStringLength,
          true,
          allowSubtypes,
          description);
    }
  }
}
