package io.github.opcuamcp.schema.model;

import static java.util.Objects.requireNonNullElse;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.types.DataType;
import io.github.opcuamcp.core.types.Definition;
import io.github.opcuamcp.core.types.TypeIds;
import io.github.opcuamcp.core.types.TypeModel;
import io.github.opcuamcp.core.types.Wire;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.OpcUaDataType;

/**
 * The types that one document describes: finite, within the limits, and checked, so that every
 * field's encoding is known. Immutable.
 *
 * @param namespaceUri the namespace that the document is for
 * @param root the type that was asked for; empty if the whole namespace was
 * @param types the structures, enumerations and option sets of all namespaces, dependencies first
 * @param model answers for these types, their supertypes and their fields' types
 * @param xmlSchemaUris the XML namespaces that models declare, by model URI
 */
public record TypeClosure(
    String namespaceUri,
    Optional<DataType> root,
    List<DataType> types,
    TypeModel model,
    Map<String, String> xmlSchemaUris) {
  /** The XML namespace of namespace 0. */
  public static final String UA_XML_NAMESPACE = "http://opcfoundation.org/UA/2008/02/Types.xsd";

  public TypeClosure {
    types = List.copyOf(types);
    xmlSchemaUris = Map.copyOf(xmlSchemaUris);
  }

  /** The URI of a portable id's namespace. */
  public static String namespaceOf(NodeAddress id) {
    return requireNonNullElse(id.namespaceUri(), NodeAddress.UA_NAMESPACE);
  }

  /** True for the 25 built-in types, and for Number, Integer, UInteger and Enumeration. */
  public static boolean isBuiltIn(NodeAddress id) {
    long number = id.standardNumber();
    return number >= 1 && number <= 29;
  }

  /** True if the type is in the document's own namespace. */
  public boolean owns(DataType type) {
    return namespaceOf(type.id()).equals(namespaceUri);
  }

  /** What an XSD or a BSD defines. They import the types of other namespaces. */
  public List<DataType> ownTypes() {
    return types.stream().filter(this::owns).toList();
  }

  /** The type that a document names for such a value; empty if it is written as a built-in one. */
  public Optional<DataType> namedType(Wire wire) {
    boolean named =
        wire.inline()
            || wire.enumeration().isPresent()
            || (wire.type().definition() instanceof Definition.OptionSet
                && bitsOf(wire.builtIn()) > 0);
    return named ? Optional.of(wire.type()) : Optional.empty();
  }

  /** The width of an unsigned integer, and 0 for any other type. */
  public static int bitsOf(OpcUaDataType type) {
    return switch (type) {
      case Byte -> 8;
      case UInt16 -> 16;
      case UInt32 -> 32;
      case UInt64 -> 64;
      default -> 0;
    };
  }

  /** How a value of exactly this type is encoded. */
  public Wire wire(DataType type) {
    return model.wire(type.id(), false);
  }

  /** The fields of a structure, a union or a subtype of OptionSet; empty for any other type. */
  public Optional<Definition.Structure> structure(DataType type) {
    return !(type.definition() instanceof Definition.Simple)
            && model.isSubtype(type.id(), TypeIds.STRUCTURE)
        ? Optional.of(model.structureOf(type))
        : Optional.empty();
  }

  /** A structure's supertype, unless that is Structure itself. */
  public Optional<DataType> base(DataType type) {
    return type.supertype().filter(id -> !isBuiltIn(id)).flatMap(model::find);
  }

  /** True for Decimal, which travels as an ExtensionObject but is no structure. */
  public boolean isDecimal(Wire wire) {
    return wire.builtIn() == OpcUaDataType.ExtensionObject
        && model.isSubtype(wire.type().id(), TypeIds.DECIMAL);
  }

  /**
   * The XML namespace of a model: the declared one, or by custom its URI and {@code /Types.xsd}.
   */
  public String xmlNamespace(String modelUri) {
    return modelUri.equals(NodeAddress.UA_NAMESPACE)
        ? UA_XML_NAMESPACE
        : xmlSchemaUris.getOrDefault(
            modelUri, modelUri + (modelUri.endsWith("/") ? "" : "/") + "Types.xsd");
  }
}
