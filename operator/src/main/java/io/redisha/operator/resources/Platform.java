package io.redisha.operator.resources;

/** What the operator's installation decides for all groups. */
public record Platform(String engineImage, String pullPolicy, String clusterDomain) {}
