/**
 * The command table, what a handler sees of a call, and a handler class for each family of data commands. Uses
 * {@code bytes}, {@code resp}, {@code config} and {@code store}.
 */
package io.redisha.engine.command;
