/** {@code make bench}: servers side by side, row by row. Of the project it uses only {@code client}'s writer. */
package io.redisha.e2e.bench;
