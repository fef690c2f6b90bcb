/** {@code make bench}: the speed of servers side by side, row by row. Uses no other package of the project. */
package io.redisha.e2e.bench;
