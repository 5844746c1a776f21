package io.github.opcuamcp.core.internal.call.rpc;

import io.github.opcuamcp.core.call.Reply;
import io.github.opcuamcp.core.tool.Caller;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * One request's surroundings.
 *
 * @param response takes the response
 * @param aside takes what comes before it: progress and questions
 * @param cancelled ends the work
 * @param withdrawn true if the client wants no response either
 * @param onReply hears a tool's reply before it is sent
 */
public record Exchange(
    Caller caller,
    LineWriter response,
    LineWriter aside,
    BooleanSupplier cancelled,
    BooleanSupplier withdrawn,
    Consumer<Reply> onReply) {}
