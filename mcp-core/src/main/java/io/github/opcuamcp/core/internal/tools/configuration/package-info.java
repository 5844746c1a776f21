/** The tool that shows the settings. */
@NullMarked
package io.github.opcuamcp.core.internal.tools.configuration;

import org.jspecify.annotations.NullMarked;
