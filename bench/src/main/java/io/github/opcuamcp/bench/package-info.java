/** Benchmarks. Every figure is a ratio of two things that were measured in turn, in one run. */
@NullMarked
package io.github.opcuamcp.bench;

import org.jspecify.annotations.NullMarked;
