/** What a pack's author writes against: tools, their calls, their errors and record annotations. */
@NullMarked
package io.github.opcuamcp.core.tool;

import org.jspecify.annotations.NullMarked;
