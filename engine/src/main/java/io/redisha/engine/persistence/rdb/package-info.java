/**
 * The RDB format of snapshots and {@code DUMP} payloads: a writer of version 11, and a push parser for what Redis and
 * Valkey write. No I/O and no threads. Uses {@code bytes}, {@code resp} and {@code store}.
 */
package io.redisha.engine.persistence.rdb;
