/** What an operator decides: servers, permissions, rules and limits. No tool can change these. */
@NullMarked
package io.github.opcuamcp.core.settings;

import org.jspecify.annotations.NullMarked;
