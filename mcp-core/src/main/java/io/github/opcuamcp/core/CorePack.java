package io.github.opcuamcp.core;

import com.google.inject.Binder;
import io.github.opcuamcp.core.internal.browse.BrowseTools;
import io.github.opcuamcp.core.internal.change.ChangeTools;
import io.github.opcuamcp.core.observe.ObserveTools;
import io.github.opcuamcp.core.read.ReadTools;

/** The profile {@code core}: connect, find, read, watch, write and call. */
public record CorePack() implements Pack {
  @Override
  public void configure(Binder binder) {
    ToolBinder tools = ToolBinder.in(binder, "core").withSessions();
    BrowseTools.bind(tools);
    ReadTools.bind(tools);
    ObserveTools.bind(tools);
    ChangeTools.bind(binder, tools);
    tools.tool(GetConfiguration.class);
  }
}
