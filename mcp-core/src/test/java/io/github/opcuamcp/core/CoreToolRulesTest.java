package io.github.opcuamcp.core;

import io.github.opcuamcp.testkit.ToolRules;

class CoreToolRulesTest implements ToolRules {
  @Override
  public ToolSet.Builder packs() {
    return ToolSet.builder().add(new CorePack());
  }
}
