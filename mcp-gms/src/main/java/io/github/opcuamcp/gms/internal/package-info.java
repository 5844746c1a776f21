/** What all GMS tools share: the model's vocabulary, common arguments and limits. */
@NullMarked
package io.github.opcuamcp.gms.internal;

import org.jspecify.annotations.NullMarked;
