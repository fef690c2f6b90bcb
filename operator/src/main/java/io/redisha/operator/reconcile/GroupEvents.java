package io.redisha.operator.reconcile;

import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.redisha.operator.api.RedisHA;
import io.redisha.operator.plan.Cause;
import io.redisha.operator.resources.Names;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Leaves events on one RedisHA. One that cannot be recorded is only logged. */
record GroupEvents(RedisHA resource, Names names, KubernetesClient client) {
    private static final Logger LOG = LoggerFactory.getLogger(GroupEvents.class);

    void note(Cause cause) {
        event("Normal", cause);
    }

    void warn(Cause cause) {
        event("Warning", cause);
    }

    private void event(String type, Cause cause) {
        LOG.info("{}: {}: {}", names.group(), cause.reason(), cause.message());
        String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        var event = new EventBuilder()
                .withNewMetadata()
                .withNamespace(names.namespace())
                .withGenerateName(names.name() + "-")
                .endMetadata()
                .withNewInvolvedObject()
                .withApiVersion(resource.getApiVersion())
                .withKind(resource.getKind())
                .withNamespace(names.namespace())
                .withName(names.name())
                .withUid(resource.getMetadata().getUid())
                .endInvolvedObject()
                .withNewSource()
                .withComponent(Names.MANAGER)
                .endSource()
                .withType(type)
                .withReason(cause.reason())
                .withMessage(cause.message())
                .withFirstTimestamp(now)
                .withLastTimestamp(now)
                .withCount(1)
                .build();
        try {
            client.resource(event).create();
        } catch (KubernetesClientException e) {
            LOG.warn("{}: cannot record an event: {}", names.group(), e.getMessage());
        }
    }
}
