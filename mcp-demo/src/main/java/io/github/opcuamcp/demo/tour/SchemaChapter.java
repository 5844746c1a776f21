package io.github.opcuamcp.demo.tour;

final class SchemaChapter {
  private SchemaChapter() {}

  static void tell(Visitor visitor) {}
}
