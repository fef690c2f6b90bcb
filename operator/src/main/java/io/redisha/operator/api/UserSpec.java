package io.redisha.operator.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rights are lists and not ACL text, so that no entry can be read as another kind of rule. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record UserSpec(
        @JsonPropertyDescription("The name that it logs in with.")
        @Required
        @Size(max = 64)
        @Pattern("^[A-Za-z0-9][-_.@A-Za-z0-9]*$")
        @ValidationRule(
                value = "self != 'default' && !self.startsWith('redisha-')",
                message = "default and names that start with redisha- belong to the operator")
        String name,

        @JsonPropertyDescription("Its password.") @Required SecretKey passwordSecret,

        @JsonPropertyDescription("Commands and categories to allow or deny, in order, such as +@read and -keys.")
        @Required
        @Size(min = 1, max = 64)
        List<String> commands,

        @JsonPropertyDescription("Patterns of the keys that it may read and write.") @Size(max = 32) @Nullable
        List<String> keys,

        @JsonPropertyDescription("Patterns of the keys that it may only read.") @Size(max = 32) @Nullable
        List<String> readOnlyKeys,

        @JsonPropertyDescription("Patterns of the channels that it may use.") @Size(max = 32) @Nullable
        List<String> channels) {
    public static final String COMMAND = "^[-+]@?[A-Za-z][-_A-Za-z0-9]*([|][-_A-Za-z0-9]+)?$";
}
