/** The engine beside real Redis, real Valkey and stock clients, as processes on loopback. Needs no cluster. */
package io.redisha.e2e.interop;
