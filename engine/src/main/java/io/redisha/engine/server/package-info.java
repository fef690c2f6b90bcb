/** Connections, dispatch, the commands about them, and start-up. The only package that knows all the others. */
package io.redisha.engine.server;
