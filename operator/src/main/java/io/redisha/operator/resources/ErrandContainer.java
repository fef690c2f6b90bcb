package io.redisha.operator.resources;

import static io.redisha.operator.api.Units.MI;

import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.redisha.operator.api.Units;

/** The container that runs an errand. Its pod needs {@link #secretVolume} and a volume {@code tmp}. */
final class ErrandContainer {
    private static final String SECRET_VOLUME = "bucket";

    private ErrandContainer() {}

    /**
     * @param errand as JSON, or the file that holds it
     * @param resources all but its memory
     */
    static ContainerBuilder of(
            String name, Platform platform, String errand, long partBytes, ResourceRequirements resources) {
        // Only two thirds of the heap hold large arrays.
        long heap = 64 * MI + Units.roundUp(partBytes * 3 / 2, MI);
        var memory = new Quantity(Units.format(heap + Sizing.JVM + 32 * MI));
        return new ContainerBuilder()
                .withName(name)
                .withImage(platform.operatorImage())
                .withImagePullPolicy(platform.operatorPullPolicy())
                .withCommand(
                        "java",
                        "@/opt/redisha/lib/jvm.options",
                        "-Xmx" + heap / MI + "m",
                        "io.redisha.operator.transfer.TransferMain")
                .withArgs(errand)
                .withNewResourcesLike(resources)
                .addToRequests("memory", memory)
                .addToLimits("memory", memory)
                .endResources()
                .withTerminationMessagePolicy("FallbackToLogsOnError")
                .withSecurityContext(PodTemplates.restrictedContainer())
                .withVolumeMounts(
                        PodTemplates.mount(SECRET_VOLUME, Errand.BUCKET_SECRET_FOLDER),
                        PodTemplates.mount(PodTemplates.TMP_VOLUME, "/tmp"));
    }

    /** Optional, so that a pod without its Secret starts and says so, and one that needs it no longer starts at all. */
    static Volume secretVolume(Errand errand) {
        return new VolumeBuilder()
                .withName(SECRET_VOLUME)
                .withNewSecret()
                .withSecretName(errand.snapshot().s3().credentialsSecret())
                .withOptional(true)
                .endSecret()
                .build();
    }
}
