/**
 * ACL users: their rules, the check of a request against them, the file that holds them and the log of refusals. It
 * knows nothing of connections. Uses {@code bytes}, {@code resp} and {@code command}.
 */
package io.redisha.engine.acl;
