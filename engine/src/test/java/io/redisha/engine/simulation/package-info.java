/**
 * Runs whole production servers on a fake clock, network and disk, with every choice drawn from one seed. {@code
 * Simulation} is one random run and {@code Script} a written one; both are judged by the {@code Ledger} and the {@code
 * Watcher}. {@code docs/engine/simulation.md} describes it.
 */
package io.redisha.engine.simulation;
