/** The XML documents: XSD and BSD. Not public API. */
@NullMarked
package io.github.opcuamcp.schema.internal.xml;

import org.jspecify.annotations.NullMarked;
