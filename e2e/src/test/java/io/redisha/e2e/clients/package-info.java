/** Stock Sentinel clients and applications that work through a change of master. Uses the processes of {@code interop}. */
package io.redisha.e2e.clients;
