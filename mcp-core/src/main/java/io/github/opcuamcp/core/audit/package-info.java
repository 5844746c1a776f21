/** The record of who changed what. */
@NullMarked
package io.github.opcuamcp.core.audit;

import org.jspecify.annotations.NullMarked;
