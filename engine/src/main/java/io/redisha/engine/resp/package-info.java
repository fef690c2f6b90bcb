/** RESP2 and RESP3 on the wire, for both ends of a connection. Uses {@code bytes} and {@code net}. */
package io.redisha.engine.resp;
