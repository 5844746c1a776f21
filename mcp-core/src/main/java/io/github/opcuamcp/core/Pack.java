package io.github.opcuamcp.core;

import com.google.inject.Module;

/**
 * A set of tools under one profile. Make it a record: Guice skips an equal module, so installing it
 * twice is then harmless.
 */
public interface Pack extends Module {}
