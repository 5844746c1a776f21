package io.github.opcuamcp.core.tool;

import java.util.Map;

/** An MCP resource, or a template of resources. Reads pass the policy. */
public interface Resource {
  /**
   * How a resource presents itself.
   *
   * @param uri a URI, or a template in which each {@code {name}} stands for one path segment
   */
  record Spec(String uri, String name, String description, String mimeType) {
    public boolean isTemplate() {
      return uri.contains("{");
    }
  }

  Spec spec();

  /** Returns the content. {@code variables} holds the template's values, percent-decoded. */
  String read(Map<String, String> variables, ToolCall call);
}
