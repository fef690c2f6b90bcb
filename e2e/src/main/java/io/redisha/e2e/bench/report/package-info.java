/** The benchmark's results as a table, a file and a chart. Uses no other package of the project. */
package io.redisha.e2e.bench.report;
