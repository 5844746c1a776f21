/** One immutable model of DataTypes, whether they come from a server or from files. */
@NullMarked
package io.github.opcuamcp.core.types;

import org.jspecify.annotations.NullMarked;
