package io.github.opcuamcp.recorder;

import com.google.inject.Binder;
import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.recorder.internal.tools.RecorderModule;

/**
 * The profile {@code recorder}. It records from {@link ToolSet#start} on, and the history pack
 * reads what it stored.
 */
public record RecorderPack(RecorderSettings settings) implements Pack {
  @Override
  public void configure(Binder binder) {
    binder.install(new RecorderModule(settings.plan(), true));
  }
}
