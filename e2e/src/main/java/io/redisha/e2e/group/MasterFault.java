package io.redisha.e2e.group;

import io.redisha.e2e.cluster.Cluster;
import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.cluster.Pod;

/** The ways in which a master's process ends on a healthy node. */
public enum MasterFault {
    DELETE,
    FORCE_DELETE,
    KILL;

    /** Returns once the pod has gone, or its process has been sent SIGKILL. */
    public void inflict(Cluster cluster, Namespace namespace, Pod pod) {
        switch (this) {
            case DELETE -> namespace.kubectl("delete", "pod", pod.name()).run();
            case FORCE_DELETE ->
                namespace.kubectl("delete", "pod", pod.name(), "--force").run();
            case KILL -> cluster.processes().kill(namespace, pod);
        }
    }
}
