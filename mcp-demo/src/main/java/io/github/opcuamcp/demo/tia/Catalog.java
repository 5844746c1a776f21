package io.github.opcuamcp.demo.tia;

import static io.github.opcuamcp.demo.tia.Input.object;

import java.util.List;
import java.util.Locale;

/**
 * A few entries of the hardware catalog. Any other well-formed Siemens order number can be created
 * too.
 */
final class Catalog {
  private record Article(String orderNumber, String version, String name) {
    String typeIdentifier() {
      return "OrderNumber:" + orderNumber + "/" + version;
    }
  }

  private static final List<Article> ARTICLES =
      List.of(
          new Article("6ES7 212-1AE40-0XB0", "V4.5", "CPU 1212C DC/DC/DC"),
          new Article("6ES7 214-1AG40-0XB0", "V4.5", "CPU 1214C DC/DC/DC"),
          new Article("6ES7 214-1AG40-0XB0", "V4.6", "CPU 1214C DC/DC/DC"),
          new Article("6ES7 511-1AK02-0AB0", "V2.9", "CPU 1511-1 PN"),
          new Article("6ES7 221-1BF32-0XB0", "V2.0", "SM 1221 DI 8x24VDC"),
          new Article("6ES7 222-1BF32-0XB0", "V2.0", "SM 1222 DQ 8x24VDC"),
          new Article("6ES7 231-4HD32-0XB0", "V2.0", "SM 1231 AI 4x13BIT"));

  private Catalog() {}

  static List<?> search(String filter) {
    return ARTICLES.stream()
        .filter(
            article -> compact(article.typeIdentifier() + article.name()).contains(compact(filter)))
        .map(
            article ->
                object(
                    "typeIdentifier",
                    article.typeIdentifier(),
                    "typeIdentifierNormalized",
                    article.typeIdentifier().replace(" ", ""),
                    "typeName",
                    article.name(),
                    "version",
                    article.version()))
        .toList();
  }

  static void require(String typeIdentifier) {
    if (!compact(typeIdentifier)
        .matches("ORDERNUMBER:6[A-Z]{2}\\d{4}-\\w{5}-\\w{4}/V\\d+\\.\\d+")) {
      throw Refusal.openness("The catalog has no " + typeIdentifier + ".");
    }
  }

  static boolean isCpu(String typeIdentifier) {
    return compact(typeIdentifier).matches("ORDERNUMBER:6ES7[25]1\\d-.*");
  }

  private static String compact(String text) {
    return text.replace(" ", "").toUpperCase(Locale.ROOT);
  }
}
