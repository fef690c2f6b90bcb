/** Checks of the manual that need no cluster. */
package io.redisha.e2e.docs;
