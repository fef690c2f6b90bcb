/** The product on a real cluster, used only as its users can use it. Run by `make test-cluster`. */
package io.redisha.e2e.scenario;
