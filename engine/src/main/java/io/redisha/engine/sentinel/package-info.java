/**
 * Watches masters, agrees with other sentinels that one is down, elects a leader and fails over, on Redis Sentinel's
 * wire protocols.
 *
 * <p>{@code Machine} and all that it holds is a pure state machine: it takes answers and the time, and asks for
 * {@code Effects}. After each input, a group looks at its whole state and does whatever is now due, so no step waits
 * for a periodic tick. {@code Driver}, {@code StateFile} and {@code ScriptRunner} carry the effects out.
 *
 * <p>Uses {@code bytes}, {@code net}, {@code resp}, {@code config} and {@code command}.
 */
package io.redisha.engine.sentinel;
