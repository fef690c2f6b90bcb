/**
 * From the spec and the topology to routes, the one next safe step, and the status. It reads no clock and no network.
 * Uses {@code api}, {@code resources}, {@code access} and the values of {@code topology}.
 */
package io.redisha.operator.plan;
