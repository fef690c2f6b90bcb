package io.redisha.operator.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;

/** Where a password is. */
public record SecretKey(
        @JsonPropertyDescription("A Secret in this namespace.") @Required @Size(max = 253) @Pattern(NAME)
        String name,

        @JsonPropertyDescription("The key that holds the password.")
        @Default("password")
        @Size(max = 253)
        @Pattern("^[-._A-Za-z0-9]+$")
        String key) {
    static final String NAME = "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$";
}
