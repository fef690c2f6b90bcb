/** The benchmark's results as a table, a file and a chart. Uses the drawing package. */
package io.redisha.e2e.bench.report;
