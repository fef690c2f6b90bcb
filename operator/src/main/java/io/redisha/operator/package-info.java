/** The operator's entry point. */
package io.redisha.operator;
