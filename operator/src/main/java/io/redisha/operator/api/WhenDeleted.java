package io.redisha.operator.api;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What becomes of stored data when the resource that it belongs to is deleted. */
public enum WhenDeleted {
    @JsonProperty("Retain")
    RETAIN,
    @JsonProperty("Delete")
    DELETE
}
