/** Configuration files, the command line, and the settings that they fill. Uses {@code bytes} and {@code net}. */
package io.redisha.engine.config;
