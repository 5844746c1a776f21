package io.github.opcuamcp.core;

import java.util.List;
import java.util.function.Supplier;

/**
 * Something that a pack adds under a profile. It is made only if the profile is selected.
 *
 * @param identity equal for the same contribution from two packs
 */
record Contribution(String profile, Object identity, Supplier<List<?>> items) {}
