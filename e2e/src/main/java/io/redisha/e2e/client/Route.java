package io.redisha.e2e.client;

/** How an application finds the master. */
public enum Route {
    SENTINEL,
    MASTER_SERVICE
}
