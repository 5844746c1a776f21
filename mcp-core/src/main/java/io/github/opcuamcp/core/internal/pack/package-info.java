/** What binds our own packs to the core that they were released with. */
@NullMarked
package io.github.opcuamcp.core.internal.pack;

import org.jspecify.annotations.NullMarked;
