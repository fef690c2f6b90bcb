package io.redisha.operator.topology;

import java.util.Map;

/**
 * What a member has made of its file in the internal Secret.
 *
 * @param digest of the content in force; empty for the first moment of a process
 * @param error why a newer content is not in force, or empty
 */
public record LiveFileReport(String digest, String error) {
    static LiveFileReport parse(Map<String, String> info) {
        return new LiveFileReport(info.getOrDefault("live_file_sha256", ""), info.getOrDefault("live_file_error", ""));
    }
}
