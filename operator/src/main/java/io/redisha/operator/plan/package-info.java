/**
 * From the spec and the topology to routes, the one next safe step, and the status. Pure functions over {@code api},
 * {@code resources} and the values of {@code topology}.
 */
package io.redisha.operator.plan;
