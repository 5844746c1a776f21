/** The operating guide for assistants, from Markdown resources. Not a public API. */
@NullMarked
package io.github.opcuamcp.tia.internal.bridge.guide;

import org.jspecify.annotations.NullMarked;
