package io.github.opcuamcp.schema.model;

import java.time.Duration;

/**
 * What one call may use. A host can lower these, but not raise them above {@link #CEILING}.
 *
 * @param maxTypes structures and enumerations in one document
 * @param maxFieldsPerType fields of a structure, an enumeration or a DataSet
 * @param maxDepth levels of dependencies or of supertypes, and dimensions of an array
 * @param maxSchemaBytes the size of one document; the host's transfer limit applies too
 */
public record SchemaLimits(
    int maxTypes,
    int maxFieldsPerType,
    int maxDepth,
    int maxSchemaBytes,
    Duration operationTimeout) {
  /** The most types of any kind that one call looks at. */
  public static final int MAX_SCANNED = 4096;

  private static final int TYPES = 512;
  private static final int FIELDS = 1024;
  private static final int DEPTH = 32;
  private static final int BYTES = 16 << 20;
  private static final int MILLISECONDS = 30_000;

  /** The defaults: 512 types, 1024 fields, 32 levels, 16 MiB and 30 seconds. */
  public static final SchemaLimits CEILING =
      new SchemaLimits(TYPES, FIELDS, DEPTH, BYTES, Duration.ofMillis(MILLISECONDS));

  public SchemaLimits {
    require("maxTypes", maxTypes, TYPES);
    require("maxFieldsPerType", maxFieldsPerType, FIELDS);
    require("maxDepth", maxDepth, DEPTH);
    require("maxSchemaBytes", maxSchemaBytes, BYTES);
    require("operationTimeout in milliseconds", operationTimeout.toMillis(), MILLISECONDS);
  }

  private static void require(String name, long value, int ceiling) {
    if (value < 1 || value > ceiling) {
      throw new IllegalArgumentException(name + " must be from 1 to " + ceiling + ", not " + value);
    }
  }

  public SchemaLimits withMaxTypes(int other) {
    return new SchemaLimits(other, maxFieldsPerType, maxDepth, maxSchemaBytes, operationTimeout);
  }

  public SchemaLimits withMaxFieldsPerType(int other) {
    return new SchemaLimits(maxTypes, other, maxDepth, maxSchemaBytes, operationTimeout);
  }

  public SchemaLimits withMaxDepth(int other) {
    return new SchemaLimits(maxTypes, maxFieldsPerType, other, maxSchemaBytes, operationTimeout);
  }

  public SchemaLimits withMaxSchemaBytes(int other) {
    return new SchemaLimits(maxTypes, maxFieldsPerType, maxDepth, other, operationTimeout);
  }

  public SchemaLimits withOperationTimeout(Duration other) {
    return new SchemaLimits(maxTypes, maxFieldsPerType, maxDepth, maxSchemaBytes, other);
  }
}
