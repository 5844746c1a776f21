/** The demo plant's controller. */
@NullMarked
package io.github.opcuamcp.demo.internal.controller;

import org.jspecify.annotations.NullMarked;
