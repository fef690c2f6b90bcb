/** An application that runs in a pod and uses a group through Jedis. Uses no other package of the project. */
package io.redisha.e2e.client;
