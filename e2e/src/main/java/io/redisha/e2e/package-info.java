/** What the Makefile runs: the local cluster's life cycle and the demo. May use every package below. */
package io.redisha.e2e;
