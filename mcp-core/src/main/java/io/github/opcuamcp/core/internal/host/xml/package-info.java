/** The one way in which XML from files, servers and bridges is read. */
@NullMarked
package io.github.opcuamcp.core.internal.host.xml;

import org.jspecify.annotations.NullMarked;
