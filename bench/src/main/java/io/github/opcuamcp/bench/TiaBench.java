package io.github.opcuamcp.bench;

final class TiaBench {
  private TiaBench() {}

  static void run(Table table) throws Exception {}
}
