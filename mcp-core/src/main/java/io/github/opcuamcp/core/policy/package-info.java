/** Who may do what. */
@NullMarked
package io.github.opcuamcp.core.policy;

import org.jspecify.annotations.NullMarked;
