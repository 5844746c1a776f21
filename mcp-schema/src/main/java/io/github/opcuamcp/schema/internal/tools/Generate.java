package io.github.opcuamcp.schema.internal.tools;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.Effect;
import io.github.opcuamcp.core.tool.JsonName;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.schema.format.SchemaFormat;
import io.github.opcuamcp.schema.format.SchemaGenerators;
import io.github.opcuamcp.schema.model.TypeClosure;
import jakarta.inject.Inject;
import java.util.Optional;

final class Generate implements Tool<Generate.Arguments, Generate.Result> {
  enum Scope {
    @JsonName("Type")
    TYPE,
    @JsonName("Namespace")
    NAMESPACE
  }

  record Options(
      @Doc(Source.DOC) @Default("Registered") Source source,
      @Doc("The encoding to describe.") @Default("JsonCompact") SchemaFormat format,
      @Doc("The type with its dependencies, or all types of its namespace.") @Default("Type")
          Scope scope) {}

  record Arguments(
      @Doc("A DataType, such as i=296 or nsu=urn:plant;s=Recipe.") NodeAddress typeId,
      @Doc(Artifacts.PATH_DOC) Optional<String> outputPath,
      @Doc("Source, format and scope.") @Default("{}") Options options,
      @Doc(Source.SESSION_DOC) Optional<String> sessionName) {}

  record Result(
      @Doc("Relative to the transfer root.") Optional<String> filePath,
      long bytesTransferred,
      String sha256,
      SchemaFormat format,
      String mediaType,
      @Doc("Structures and enumerations, base and imported types included.") int definitionCount,
      String targetNamespace,
      @Doc("False: XSD and BSD only import other namespaces.") boolean dependencyArtifactsGenerated,
      @Doc("The document, when there is no outputPath.") Optional<String> content) {}

  private final Catalogs catalogs;
  private final Artifacts artifacts;
  private final SchemaGenerators generators;

  @Inject
  Generate(Catalogs catalogs, Artifacts artifacts, SchemaGenerators generators) {
    this.catalogs = catalogs;
    this.artifacts = artifacts;
    this.generators = generators;
  }

  @Override
  public ToolSpec spec() {
    return catalogs.spec(
        Effect.LOCAL,
        "schema_generate",
        "Generate a schema",
        "Generates the JSON Schema, XSD or BSD of a DataType or its namespace. Use it when another program must read or check a machine's values.");
  }

  @Override
  public Result call(Arguments arguments, ToolCall call) {
    artifacts.check(arguments.outputPath(), call);
    Options options = arguments.options();
    Catalog catalog = catalogs.open(options.source(), arguments.sessionName(), call);
    NodeAddress id = catalog.portable(arguments.typeId(), "typeId");
    if (options.scope() == Scope.TYPE) {
      Catalog.requireDefined(id);
    }
    TypeClosure closure =
        options.scope() == Scope.TYPE ? catalog.ofType(id) : catalog.ofNamespace(id);
    SchemaFormat format = options.format();
    String target =
        format == SchemaFormat.XSD
            ? closure.xmlNamespace(closure.namespaceUri())
            : closure.namespaceUri();
    return artifacts.deliver(
        arguments.outputPath(),
        call,
        out -> generators.get(format).write(closure, out),
        made ->
            new Result(
                made.filePath(),
                made.bytes(),
                made.sha256(),
                format,
                format.mediaType(),
                closure.types().size(),
                target,
                false,
                made.content()));
  }
}
