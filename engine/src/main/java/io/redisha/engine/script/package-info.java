/**
 * Lua 5.1 in a sandbox, with Redis' API and libraries. It reaches the server only through a {@link
 * io.redisha.engine.script.Host}, and may use {@code bytes}, {@code resp} and {@code command}.
 */
package io.redisha.engine.script;
