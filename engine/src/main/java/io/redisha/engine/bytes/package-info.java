/** Byte strings, and the numbers, words and patterns written in them. Uses no other package. */
package io.redisha.engine.bytes;
