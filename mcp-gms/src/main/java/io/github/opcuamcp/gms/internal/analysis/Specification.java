package io.github.opcuamcp.gms.internal.analysis;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a measured value is a value of, as the machine states it. Values are pooled only where all
 * of this is equal.
 *
 * @param lower null also where the limit is no tolerance, such as a NaturalLimit
 * @param notes why a stated nominal or limit is not used
 */
record Specification(
    String identifier,
    @Nullable String unit,
    @Nullable Double nominal,
    @Nullable Double lower,
    @Nullable Double upper,
    List<String> notes) {}
