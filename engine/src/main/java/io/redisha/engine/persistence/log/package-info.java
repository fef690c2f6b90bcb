/**
 * The files of the append-only log: their names, and their frames. All of it runs off the event loop. Uses
 * {@code config} and {@code persistence}.
 */
package io.redisha.engine.persistence.log;
