/** The schema pack: XSD, BSD, JSON Schema, PubSub and OpenAPI documents from DataTypes. */
@NullMarked
package io.github.opcuamcp.schema;

import org.jspecify.annotations.NullMarked;
