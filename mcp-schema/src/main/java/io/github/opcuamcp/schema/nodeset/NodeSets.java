package io.github.opcuamcp.schema.nodeset;

import com.google.common.base.Suppliers;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.types.DataType;
import io.github.opcuamcp.schema.model.TypeResolver;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The DataTypes of NodeSet2 files, as the source {@code Registered}. Immutable. */
public final class NodeSets implements TypeResolver {
  private final NodeSetIndex index;
  private final List<String> namespaces;

  // Linking needs namespace 0, and so the OPC UA stack, which a host must not load at start-up.
  private final Supplier<TypeResolver> linked;

  private NodeSets(NodeSetIndex index) {
    this.index = index;
    this.namespaces = index.namespaces();
    this.linked = Suppliers.memoize(() -> TypeResolver.of(new NodeSetLinker(index).link()));
  }

  /**
   * Reads files, in any order. The NodeSet of namespace 0 is not needed.
   *
   * @throws NodeSetException if one is unreadable or malformed, if they contradict each other, or
   *     if a required model is missing
   */
  public static NodeSets read(Collection<Path> files) {
    return new NodeSets(new NodeSetIndex(files.stream().map(NodeSets::readFile).toList()));
  }

  private static NodeSetFile readFile(Path file) {
    if (Files.isDirectory(file)) {
      throw new NodeSetException(file + " is a folder. Name each NodeSet file in it.");
    }
    try (InputStream in = Files.newInputStream(file)) {
      return NodeSetReader.read(file.toString(), in);
    } catch (NoSuchFileException e) {
      throw new NodeSetException(file + " does not exist.", e);
    } catch (IOException e) {
      throw new NodeSetException(file + " cannot be read: " + e, e);
    }
  }

  @Override
  public List<String> namespaces() {
    return namespaces;
  }

  @Override
  public Optional<DataType> find(NodeAddress id) {
    return linked.get().find(id);
  }

  @Override
  public Stream<DataType> typesIn(String namespaceUri) {
    return linked.get().typesIn(namespaceUri);
  }

  @Override
  public Optional<DataType> findByEncoding(NodeAddress encodingId) {
    return index.files().stream()
        .flatMap(file -> file.encodings().stream())
        .filter(link -> link.to().equals(encodingId))
        .findFirst()
        .flatMap(link -> find(link.from()));
  }

  @Override
  public Optional<String> browseNamespace(NodeAddress id) {
    return Optional.ofNullable(index.types().get(id)).map(NodeSetFile.Declaration::browseNamespace);
  }

  @Override
  public Optional<String> xmlSchemaUri(String namespaceUri) {
    return index.model(namespaceUri).flatMap(NodeSetFile.Model::xmlSchemaUri);
  }
}
