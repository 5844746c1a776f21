package io.github.opcuamcp.schema.format;

import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.schema.model.TypeClosure;
import java.io.IOException;
import java.io.OutputStream;

/** Writes one format. Calls overlap, so an implementation keeps no state between them. */
@FunctionalInterface
public interface SchemaGenerator {
  /**
   * Writes a document in UTF-8. The stream ends the call once a limit or the deadline is passed.
   *
   * @throws ToolException if the format cannot express one of the types
   */
  void write(TypeClosure types, OutputStream out) throws IOException;
}
