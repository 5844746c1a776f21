package io.github.opcuamcp.demo.plant;

import java.util.Optional;

/**
 * How the plant is served. The defaults suit the demo; tests vary them.
 *
 * @param port 0 for a free one
 * @param namespaceShift unused namespaces to register first, which renumbers the others
 * @param extraTags variables under {@code Tags}, in folders of 100, for benchmarks
 * @param security present to offer Sign and SignAndEncrypt, and logins, beside None
 */
public record PlantOptions(
    int port, int namespaceShift, int extraTags, Optional<PlantSecurity> security) {
  public static final PlantOptions DEFAULT = new PlantOptions(0, 0, 0, Optional.empty());

  public PlantOptions withPort(int value) {
    return new PlantOptions(value, namespaceShift, extraTags, security);
  }

  public PlantOptions withNamespaceShift(int value) {
    return new PlantOptions(port, value, extraTags, security);
  }

  public PlantOptions withExtraTags(int value) {
    return new PlantOptions(port, namespaceShift, value, security);
  }

  public PlantOptions withSecurity(PlantSecurity value) {
    return new PlantOptions(port, namespaceShift, extraTags, Optional.of(value));
  }
}
