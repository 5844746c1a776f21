package io.github.opcuamcp.core.observe;

import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.subscription.Arrival;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;

/**
 * One value of a watched variable.
 *
 * @param initial true for the value that it had when the window opened
 */
@Internal
public record ObservedValue(NodeId node, DataValue value, boolean initial, Arrival arrival) {}
