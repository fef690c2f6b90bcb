/** A real three-node Kubernetes cluster, its providers and its faults. Uses no other package of the project. */
package io.redisha.e2e.cluster;
