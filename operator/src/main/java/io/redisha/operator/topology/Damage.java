package io.redisha.operator.topology;

import org.jspecify.annotations.Nullable;

/**
 * What a pod shows of damaged data files.
 *
 * @param found names the exit, if the engine is down because its files are damaged
 * @param setAside the folder that its next start is to move the files to, if it has been given one
 */
public record Damage(@Nullable String found, @Nullable String setAside) {}
