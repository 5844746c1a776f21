package io.github.opcuamcp.schema.internal.tools;

import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.Effect;
import io.github.opcuamcp.core.tool.Size;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.schema.internal.json.OpenApiDocument;
import io.github.opcuamcp.schema.model.TypeClosure;
import jakarta.inject.Inject;
import java.util.Optional;

final class GenerateOpenApi implements Tool<GenerateOpenApi.Arguments, GenerateOpenApi.Result> {
  record Options(
      @Doc("Sessionless has 8 services, AllServices 28.") @Default("AllServices")
          OpenApiDocument.ServiceSet serviceSet,
      @Doc("Adds the message schemas, which are large.") @Default("false") boolean includeSchemas,
      @Doc("Copied into the document; never contacted.") @Size(min = 1, max = 2048)
          Optional<String> serverUrl) {}

  record Arguments(
      @Doc(Artifacts.PATH_DOC) Optional<String> outputPath,
      @Doc("What to include.") @Default("{}") Options options) {}

  record Result(
      @Doc("Relative to the transfer root.") Optional<String> filePath,
      long bytesTransferred,
      String sha256,
      String format,
      String mediaType,
      int definitionCount,
      OpenApiDocument.ServiceSet serviceSet,
      int routeCount,
      @Doc("The document, when there is no outputPath.") Optional<String> content) {}

  private final Catalogs catalogs;
  private final Artifacts artifacts;

  @Inject
  GenerateOpenApi(Catalogs catalogs, Artifacts artifacts) {
    this.catalogs = catalogs;
    this.artifacts = artifacts;
  }

  @Override
  public ToolSpec spec() {
    return catalogs
        .spec(
            Effect.LOCAL,
            "schema_generate_openapi",
            "Generate an OpenAPI document",
            "Generates the OpenAPI document of the OPC UA REST services. Use it to build an HTTP client.")
        .withOpenWorld(false);
  }

  @Override
  public Result call(Arguments arguments, ToolCall call) {
    artifacts.check(arguments.outputPath(), call);
    Options options = arguments.options();
    Optional<TypeClosure> schemas =
        options.includeSchemas()
            ? Optional.of(
                catalogs
                    .registered(Optional.empty(), call)
                    .ofTypes(OpenApiDocument.messages(options.serviceSet())))
            : Optional.empty();
    return artifacts.deliver(
        arguments.outputPath(),
        call,
        out -> OpenApiDocument.write(options.serviceSet(), options.serverUrl(), schemas, out),
        made ->
            new Result(
                made.filePath(),
                made.bytes(),
                made.sha256(),
                "OpenApi",
                "application/json",
                schemas.map(closure -> closure.types().size()).orElse(0),
                options.serviceSet(),
                options.serviceSet().operations().size(),
                made.content()));
  }
}
