package io.redisha.operator.plan;

import io.redisha.operator.topology.Topology;

/** Scenes for the tests of other packages. */
public final class Scenes {
    private Scenes() {}

    /** A healthy group that has just elected this pod, whose labels still name cache-0. */
    public static Topology withMaster(int ordinal) {
        var scene = new Scene("{}");
        scene.promote(ordinal);
        return scene.topology();
    }
}
