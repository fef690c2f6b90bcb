package io.redisha.e2e.client;

/**
 * @param failed writes that got an error or no answer, which may or may not have happened
 * @param lost acknowledged writes that the master does not hold
 * @param outageMillis the longest time with no acknowledgement, from the first one on
 */
public record WriteReport(Route route, int acknowledged, int failed, int lost, long outageMillis) {}
