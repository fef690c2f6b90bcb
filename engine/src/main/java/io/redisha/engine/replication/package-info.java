/**
 * Redis' replication protocol on both sides, and the append-only log, which stores the same stream. A master appends
 * each write once to a {@code Backlog}, and the log and every replica are cursors into it. A replica appends what it
 * applies to its own backlog byte for byte, so that it can serve the same stream after a promotion.
 *
 * <p>Uses every package but {@code acl}, {@code script}, {@code sentinel} and {@code server}.
 */
package io.redisha.engine.replication;
