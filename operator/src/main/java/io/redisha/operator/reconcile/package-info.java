/**
 * The operator SDK's wiring, and every call to the Kubernetes API. Uses all packages but {@code cli} and
 * {@code transfer}.
 */
package io.redisha.operator.reconcile;
