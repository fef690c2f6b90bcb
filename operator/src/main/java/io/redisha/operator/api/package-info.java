/** The RedisHA resource, from whose classes the CRD is generated. Uses no other package of the operator. */
package io.redisha.operator.api;
