package io.github.opcuamcp.demo.tour;

final class ProgramChapter {
  private ProgramChapter() {}

  static void tell(Visitor visitor) {}
}
