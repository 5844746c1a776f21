/** The JSON documents: type schemas, PubSub schemas and OpenAPI. Not public API. */
@NullMarked
package io.github.opcuamcp.schema.internal.json;

import org.jspecify.annotations.NullMarked;
