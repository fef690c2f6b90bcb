/** The kubectl plugin. It reads the resource, and reaches data pods through port forwards with the user's own rights. */
package io.redisha.operator.cli;
