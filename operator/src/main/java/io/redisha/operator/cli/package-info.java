/** The kubectl plugin. Uses only {@code api}. */
package io.redisha.operator.cli;
