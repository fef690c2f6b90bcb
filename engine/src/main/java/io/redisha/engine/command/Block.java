package io.redisha.engine.command;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.resp.Request;
import io.redisha.engine.store.ValueType;
import java.util.List;

/**
 * What a blocked command waits for. Its request is run again whenever one of the keys changes and has the type.
 *
 * @param onDeletion whether it is also run again when a key goes or changes type
 * @param timeoutMillis 0 to wait for ever
 */
public record Block(
        Command command, Request request, List<Slice> keys, ValueType type, boolean onDeletion, long timeoutMillis) {}
