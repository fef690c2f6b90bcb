/**
 * The clock, timers and TCP connections behind small interfaces, and their Netty implementation. Everything above
 * this package can therefore run on a simulated network. Uses no other package.
 */
package io.redisha.engine.net;
