/** Named OPC UA sessions, and the one interface through which packs borrow them. */
@NullMarked
package io.github.opcuamcp.core.session;

import org.jspecify.annotations.NullMarked;
