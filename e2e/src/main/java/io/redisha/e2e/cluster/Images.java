package io.redisha.e2e.cluster;

import java.util.Optional;
import java.util.stream.Stream;

/** Where pods get their images: from the registry that came with a named context, or else from their node. */
public final class Images {
    private static final Optional<String> REGISTRY = ContextProvider.NAMED
            .flatMap(_ -> ContextProvider.variable("REDISHA_REGISTRY"))
            .map(registry -> registry.replaceFirst("/$", ""));

    /** A rebuilt image keeps its tag, so a node's copy of a pushed one may be old. */
    public static final String PULL_POLICY = REGISTRY.isPresent() ? "Always" : "Never";

    private Images() {}

    public static String repository(String image) {
        return REGISTRY.orElse("redisha") + "/" + image;
    }

    static String[] chartValues() {
        return Stream.of(
                        "image.repository=" + repository("operator"),
                        "image.pullPolicy=" + PULL_POLICY,
                        "engineImage.repository=" + repository("engine"),
                        "engineImage.pullPolicy=" + PULL_POLICY)
                .map(value -> "--set-string=" + value)
                .toArray(String[]::new);
    }
}
