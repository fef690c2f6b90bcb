/** A RedisHA as its users see it, through kubectl and a client pod. Uses the cluster and client packages. */
package io.redisha.e2e.group;
