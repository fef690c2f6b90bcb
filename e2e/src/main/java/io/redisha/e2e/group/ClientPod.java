package io.redisha.e2e.group;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redisha.e2e.client.Client;
import io.redisha.e2e.client.Wire;
import io.redisha.e2e.cluster.Images;
import io.redisha.e2e.cluster.Namespace;
import io.redisha.e2e.cluster.Pod;
import java.io.PrintWriter;
import java.lang.ProcessBuilder.Redirect;

/** An application's pod. It gets its passwords from the group's Secrets, and sees the cluster's DNS and Services. */
final class ClientPod implements AutoCloseable {
    private final Namespace namespace;
    private final String pod;
    private final Process attachment;
    private final Client client;

    /** With an empty node, the scheduler chooses one. */
    ClientPod(Namespace namespace, String group, String node) {
        this.namespace = namespace;
        String masterName = namespace.get("redisha/" + group, "{.spec.sentinel.masterName}");
        this.pod = namespace.kubectl("create", "--filename=-", "--output=name").run("""
                apiVersion: v1
                kind: Pod
                metadata: {generateName: client-}
                spec:
                  nodeName: "%1$s"
                  restartPolicy: Never
                  securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
                  containers:
                    - name: client
                      image: "%4$s:local"
                      imagePullPolicy: %5$s
                      args: ["%2$s", "%3$s", "$(SENTINELS)"]
                      stdin: true
                      stdinOnce: true
                      env:
                        - {name: REDIS_PASSWORD, valueFrom: {secretKeyRef: {name: %2$s-auth, key: password}}}
                        - name: OPERATOR_PASSWORD
                          valueFrom: {secretKeyRef: {name: %2$s-internal, key: operator-password}}
                        - {name: SENTINELS, valueFrom: {secretKeyRef: {name: %2$s-auth, key: sentinels}}}
                      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
                """.formatted(
                        node, group, masterName, Images.repository("e2e-client"), Images.PULL_POLICY));
        namespace.kubectl("wait", pod, "--for=condition=Ready", "--timeout=2m").run();
        // Its standard error is in the pod's log.
        this.attachment = namespace.kubectl("attach", pod, "--stdin", "--quiet").start(Redirect.DISCARD);
        this.client = Wire.connect(attachment.inputReader(UTF_8), new PrintWriter(attachment.outputWriter(UTF_8)));
    }

    Pod pod() {
        return namespace.pod(pod.substring(pod.indexOf('/') + 1));
    }

    Client client() {
        return client;
    }

    @Override
    public void close() {
        namespace.kubectl("delete", pod, "--ignore-not-found", "--wait=false").run();
        attachment.descendants().forEach(ProcessHandle::destroy);
        attachment.destroy();
    }
}
