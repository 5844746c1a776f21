/** A filling machine on the Machinery model, with an alarm, a recipe and a log file. */
@NullMarked
package io.github.opcuamcp.demo.internal.machine;

import org.jspecify.annotations.NullMarked;
