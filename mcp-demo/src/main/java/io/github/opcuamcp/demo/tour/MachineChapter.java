package io.github.opcuamcp.demo.tour;

final class MachineChapter {
  private MachineChapter() {}

  static void tell(Visitor visitor) {}
}
