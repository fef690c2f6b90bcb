/**
 * The keyspace and its value types, all off the heap, with expiry and snapshot iteration. Raw memory is touched only
 * here; other packages hold records as opaque {@code long} handles. Single-threaded. Uses {@code bytes}.
 */
package io.redisha.engine.store;
