/**
 * The RDB snapshot format: a writer of version 11, and a push parser for what Redis and Valkey write. No I/O and no
 * threads. Uses {@code bytes} and {@code store}.
 */
package io.redisha.engine.persistence.rdb;
