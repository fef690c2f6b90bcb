/**
 * Who may be master, and which writes are committed. A write is committed once the master and {@code w} replicas have
 * it, and an election hears from so many voters that one of them has every such write, so safety needs no clock.
 * {@code docs/engine/failover.md} states the rules.
 *
 * <p>This is a state machine with no I/O: {@link io.redisha.engine.quorum.Member} is told of messages and ticks, and
 * acts only through its {@link io.redisha.engine.quorum.Surroundings}. Of other packages it uses only the address type.
 */
package io.redisha.engine.quorum;
