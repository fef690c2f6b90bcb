package io.redisha.e2e.cluster;

/** A pod at one moment. Its node and address are empty until it has them. */
public record Pod(String name, String node, String ip, boolean ready) {}
