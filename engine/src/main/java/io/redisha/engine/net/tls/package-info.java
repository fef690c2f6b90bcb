/**
 * TLS on the JDK's provider: PEM files, OpenSSL's cipher lists, and certificates that are replaced while the server
 * runs. No class of it is loaded until TLS is switched on. Uses only {@code net}.
 */
package io.redisha.engine.net.tls;
