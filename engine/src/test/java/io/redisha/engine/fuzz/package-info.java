/**
 * Runs Jazzer on the engine's parsers. Each {@link io.redisha.engine.fuzz.Target} stands in the package of its parser,
 * under a name that ends in {@code Fuzzer}.
 */
package io.redisha.engine.fuzz;
