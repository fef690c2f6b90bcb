/** From a spec to the Kubernetes objects and settings that it asks for. Pure functions over {@code api}. */
package io.redisha.operator.resources;
