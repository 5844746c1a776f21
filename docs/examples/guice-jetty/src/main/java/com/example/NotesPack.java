package com.example;

import com.google.inject.Binder;
import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.core.ToolBinder;

/** A pack of the host's own, under a new profile. */
record NotesPack() implements Pack {
  @Override
  public void configure(Binder binder) {
    ToolBinder.in(binder, "notes").withSessions().tool(NoteValue.class);
  }
}
