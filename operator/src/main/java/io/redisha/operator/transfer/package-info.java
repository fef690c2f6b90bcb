/**
 * The program that moves snapshots to and from buckets. It runs in Jobs and init containers, never in the operator's
 * process, and has no access to the Kubernetes API. Uses api, resources and topology.
 */
package io.redisha.operator.transfer;
