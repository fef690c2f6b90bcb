/**
 * {@code make bench}: servers side by side, row by row. Uses {@code report}, and the writer and its history from
 * {@code client}.
 */
package io.redisha.e2e.bench;
