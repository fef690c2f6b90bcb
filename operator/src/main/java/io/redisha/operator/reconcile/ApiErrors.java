package io.redisha.operator.reconcile;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;

import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.function.Supplier;

/** What the API server's refusals mean. */
final class ApiErrors {
    static final int HTTP_INVALID = 422;

    private ApiErrors() {}

    /** Whether a quota, a policy or validation refused the request, so that repeating it is of no use. */
    static boolean isRefusal(KubernetesClientException e) {
        return e.getCode() == HTTP_FORBIDDEN || e.getCode() == HTTP_INVALID;
    }

    /** @throws Blocked if the API server refuses the request */
    static <T> T blockIfRefused(Supplier<T> request) {
        try {
            return request.get();
        } catch (KubernetesClientException e) {
            if (isRefusal(e)) {
                throw new Blocked("ObjectRefused", reason(e));
            }
            throw e;
        }
    }

    static String reason(KubernetesClientException e) {
        return e.getStatus() == null
                ? String.valueOf(e.getMessage())
                : e.getStatus().getMessage();
    }
}
