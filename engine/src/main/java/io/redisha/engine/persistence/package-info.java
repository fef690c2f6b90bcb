/**
 * Taking snapshots, and their files. The format itself is in {@code rdb}. Uses {@code bytes}, {@code net},
 * {@code config} and {@code store}.
 */
package io.redisha.engine.persistence;
