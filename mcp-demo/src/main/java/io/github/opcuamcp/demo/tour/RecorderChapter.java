package io.github.opcuamcp.demo.tour;

final class RecorderChapter {
  private RecorderChapter() {}

  static void tell(Visitor visitor) {}
}
