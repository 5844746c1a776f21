/** A visitor's questions, asked through a real MCP client. */
@NullMarked
package io.github.opcuamcp.demo.tour;

import org.jspecify.annotations.NullMarked;
