package io.github.opcuamcp.core;

import com.google.inject.Binder;
import io.github.opcuamcp.core.internal.tools.alarm.RespondToAlarm;
import io.github.opcuamcp.core.internal.tools.browse.BrowseAll;
import io.github.opcuamcp.core.internal.tools.browse.FindNodes;
import io.github.opcuamcp.core.internal.tools.change.CallMethod;
import io.github.opcuamcp.core.internal.tools.change.KeptOutputs;
import io.github.opcuamcp.core.internal.tools.change.WriteValue;
import io.github.opcuamcp.core.internal.tools.change.WriteValues;
import io.github.opcuamcp.core.internal.tools.configuration.GetConfiguration;
import io.github.opcuamcp.core.internal.tools.file.DownloadFile;
import io.github.opcuamcp.core.internal.tools.machine.DescribeMachines;
import io.github.opcuamcp.core.internal.tools.notes.SaveNotes;
import io.github.opcuamcp.core.internal.tools.observe.ListAlarms;
import io.github.opcuamcp.core.internal.tools.observe.WatchValues;
import io.github.opcuamcp.core.internal.tools.read.ReadNode;
import io.github.opcuamcp.core.internal.tools.read.ReadValue;
import io.github.opcuamcp.core.internal.tools.read.ReadValues;
import io.github.opcuamcp.core.internal.tools.tree.CompareValues;
import io.github.opcuamcp.core.internal.tools.tree.ReadTree;

/** The profile {@code core}: connect, find, read, watch, write and call. */
public record CorePack() implements Pack {
  @Override
  public void configure(Binder binder) {
    binder.bind(KeptOutputs.class);
    ToolBinder.in(binder, "core")
        .withSessions()
        .tool(FindNodes.class)
        .tool(BrowseAll.class)
        .tool(DescribeMachines.class)
        .tool(ReadValue.class)
        .tool(ReadValues.class)
        .tool(ReadNode.class)
        .tool(ReadTree.class)
        .tool(CompareValues.class)
        .tool(WatchValues.class)
        .tool(ListAlarms.class)
        .tool(WriteValue.class)
        .tool(WriteValues.class)
        .tool(CallMethod.class)
        .tool(RespondToAlarm.class)
        .tool(DownloadFile.class)
        .tool(SaveNotes.class)
        .tool(GetConfiguration.class);
  }
}
