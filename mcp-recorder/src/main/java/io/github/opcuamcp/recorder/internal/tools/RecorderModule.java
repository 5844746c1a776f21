package io.github.opcuamcp.recorder.internal.tools;

import com.google.inject.Binder;
import com.google.inject.Scopes;
import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.core.ToolBinder;
import io.github.opcuamcp.core.internal.pack.CoreVersion;
import io.github.opcuamcp.recorder.internal.capture.Recorder;
import io.github.opcuamcp.recorder.internal.plan.Plan;
import io.github.opcuamcp.recorder.internal.source.RecordedHistory;
import io.github.opcuamcp.recorder.internal.source.Servers;
import io.github.opcuamcp.recorder.internal.store.Store;

/**
 * The pack's bindings.
 *
 * @param on false if a profile such as {@code full} selects the pack, and nobody has set it up
 */
public record RecorderModule(Plan plan, boolean on) implements Pack {
  @Override
  public void configure(Binder binder) {
    CoreVersion.requireSame(RecorderModule.class);
    if (!on) {
      ToolBinder.in(binder, "recorder").withSessions();
      return;
    }

    binder.bind(Plan.class).toInstance(plan);
    binder.bind(Store.class).in(Scopes.SINGLETON);
    binder.bind(Servers.class).in(Scopes.SINGLETON);

    ToolBinder.in(binder, "recorder")
        .withSessions()
        .source(RecordedHistory.class)
        .service(Recorder.class)
        .tool(StartRecording.class)
        .tool(StopRecording.class)
        .tool(ListRecordings.class);
  }
}
