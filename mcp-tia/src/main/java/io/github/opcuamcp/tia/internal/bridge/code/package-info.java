/**
 * The project as code: applying a spec, and exporting blocks and comparing them with files. Not a
 * public API.
 */
@NullMarked
package io.github.opcuamcp.tia.internal.bridge.code;

import org.jspecify.annotations.NullMarked;
