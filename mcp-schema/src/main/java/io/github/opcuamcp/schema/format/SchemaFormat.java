package io.github.opcuamcp.schema.format;

import io.github.opcuamcp.core.tool.JsonName;

/** The formats of {@code schema_generate}. */
public enum SchemaFormat {
  /** XML Schema, for the XML encoding. */
  @JsonName("Xsd")
  XSD("Xsd", "application/xml"),
  /** An OPC Binary type dictionary. */
  @JsonName("Bsd")
  BSD("Bsd", "application/xml"),
  /** JSON Schema for the CompactEncoding. */
  @JsonName("JsonCompact")
  JSON_COMPACT("JsonCompact", "application/schema+json"),
  /** JSON Schema for the VerboseEncoding. */
  @JsonName("JsonVerbose")
  JSON_VERBOSE("JsonVerbose", "application/schema+json");

  private final String key;
  private final String mediaType;

  SchemaFormat(String key, String mediaType) {
    this.key = key;
    this.mediaType = mediaType;
  }

  /** The name in arguments and replies. */
  public String key() {
    return key;
  }

  public String mediaType() {
    return mediaType;
  }
}
