/** What a PLC block declares and does, whichever language and file format it came in. */
@NullMarked
package io.github.opcuamcp.tia.internal.plc.program;

import org.jspecify.annotations.NullMarked;
