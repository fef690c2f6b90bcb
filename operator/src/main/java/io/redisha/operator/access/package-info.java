/**
 * A group's passwords, users, certificates and source: what they are now, and what they may become next. Pure functions
 * over {@code api}, {@code resources} and {@code topology}.
 */
package io.redisha.operator.access;
