package io.redisha.operator.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
        value = "!(has(self.passwordSecret) && has(self.rotation))",
        fieldPath = ".rotation",
        message = "replaces a generated password; to rotate your own, change it in its Secret")
public record AuthSpec(
        @JsonPropertyDescription("Your own password for the user default. Without it, one is generated.") @Nullable
        SecretKey passwordSecret,

        @JsonPropertyDescription("Each change of this text, such as a month, replaces the generated password.")
        @Size(max = 64)
        @Nullable
        String rotation,

        @JsonPropertyDescription("How long any user's former password still works after a change.")
        @Default("24h")
        @Size(max = 32)
        @ValidationRule(
                value = Cel.IS_DURATION + " && duration(self) <= duration('2160h')",
                message = "must be a duration from 0s to 2160h, such as 24h")
        String overlap,

        @JsonPropertyDescription("Further users, on data nodes and sentinels. None of them can change the group.")
        @Size(max = 32)
        @ValidationRule(value = "self.all(u, self.exists_one(v, v.name == u.name))", message = "names one user twice")
        @Nullable
        List<UserSpec> users) {

    public Duration overlapTime() {
        return Units.duration(overlap);
    }

    public List<UserSpec> declaredUsers() {
        return Objects.requireNonNullElse(users, List.of());
    }
}
