/**
 * A simulator of the TIA Portal bridge. It follows the bridge's public documents where there are
 * any, and our guesses elsewhere, so passing against it proves nothing about those guesses.
 */
@NullMarked
package io.github.opcuamcp.demo.tia;

import org.jspecify.annotations.NullMarked;
