/** Pictures as SVG. Uses no other package of the project. */
package io.redisha.e2e.drawing;
