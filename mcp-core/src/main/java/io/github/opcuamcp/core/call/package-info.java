/** The way of a call: decode, filters, policy, approval, audit, the tool, and the reply budget. */
@NullMarked
package io.github.opcuamcp.core.call;

import org.jspecify.annotations.NullMarked;
