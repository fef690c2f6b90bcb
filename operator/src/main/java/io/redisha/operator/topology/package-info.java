/** What a group's nodes and sentinels report, and the wire to them. Uses {@code resources} for names and ports. */
package io.redisha.operator.topology;
