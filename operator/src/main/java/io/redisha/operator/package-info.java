/** The operator's entry point: its options, its client and its Lease. Uses {@code reconcile} and {@code resources}. */
package io.redisha.operator;
