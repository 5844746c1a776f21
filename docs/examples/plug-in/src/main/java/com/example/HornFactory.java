package com.example;

import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.core.PackContext;
import io.github.opcuamcp.core.PackFactory;
import io.github.opcuamcp.core.ToolBinder;
import io.github.opcuamcp.core.address.NodeAddress;

/** Offers the pack to a host. */
public final class HornFactory implements PackFactory<HornFactory.Settings> {
  public record Settings(NodeAddress node) {}

  @Override
  public String profile() {
    return "horn";
  }

  @Override
  public Class<Settings> settings() {
    return Settings.class;
  }

  @Override
  public Pack create(Settings settings, PackContext context) {
    return binder -> {
      binder.bind(Settings.class).toInstance(settings);
      ToolBinder.in(binder, "horn").withSessions().tool(SwitchHorn.class);
    };
  }

  @Override
  public void doctor(Settings settings, PackContext context, Checkup checkup) {
    if (!settings.node().toString().startsWith("nsu=")) {
      checkup.warn("node", "An index can come to mean another namespace. Use the nsu= form.");
    }
  }
}
