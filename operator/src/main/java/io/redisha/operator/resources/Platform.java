package io.redisha.operator.resources;

/** What the operator's installation decides for all groups.
 *
 * @param operatorImage runs backups and restores
 */
public record Platform(
        String engineImage, String pullPolicy, String clusterDomain, String operatorImage, String operatorPullPolicy) {}
