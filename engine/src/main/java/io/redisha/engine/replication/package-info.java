/**
 * Redis' replication protocol on both sides. A master appends each write once to a {@code Backlog}, and every replica
 * is a cursor into it. A replica appends what it applies to its own backlog byte for byte, so that it can serve the
 * same stream after a promotion. Uses everything but {@code sentinel} and {@code server}.
 */
package io.redisha.engine.replication;
