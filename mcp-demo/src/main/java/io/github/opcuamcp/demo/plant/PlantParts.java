package io.github.opcuamcp.demo.plant;

/**
 * Adds to a demo plant before it starts. It is found by {@link java.util.ServiceLoader}, since the
 * parts that are built on this package cannot also be named in it.
 */
public interface PlantParts {
  void addTo(PlantNamespace plant);
}
