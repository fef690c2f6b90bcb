/**
 * The kubectl plugin. It reads the resource, and reaches data pods through port forwards with the user's own rights.
 * Uses {@code api}, {@code resources} and {@code topology}.
 */
package io.redisha.operator.cli;
