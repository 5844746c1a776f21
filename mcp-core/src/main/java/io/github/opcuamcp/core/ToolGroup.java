package io.github.opcuamcp.core;

import io.github.opcuamcp.core.tool.AnyTool;
import java.util.List;

/** Tools that are declared as data, such as the rows of a route table. */
@FunctionalInterface
public interface ToolGroup {
  List<AnyTool<?, ?>> tools();
}
