/** Reads the DataTypes of NodeSet2 files (OPC 10000-6, annex F). */
@NullMarked
package io.github.opcuamcp.schema.nodeset;

import org.jspecify.annotations.NullMarked;
