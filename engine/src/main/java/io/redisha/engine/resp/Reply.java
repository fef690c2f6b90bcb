package io.redisha.engine.resp;

import java.util.List;

/** A RESP2 reply from another server. */
public sealed interface Reply {
    /** A status or a bulk string. */
    record Text(String value) implements Reply {}

    record Failure(String message) implements Reply {}

    record Int(long value) implements Reply {}

    record Array(List<Reply> elements) implements Reply {}

    record Nil() implements Reply {}
}
