/** The RedisHA and RedisHABackup resources, from whose classes the CRDs are generated. Uses no other package. */
package io.redisha.operator.api;
