package io.redisha.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class JvmOptionsTest {
    /** The JVM passes over a name that matches nothing, so a renaming would only show as a slower sync. */
    @Test
    void everyMethodThatIsNamedToTheCompilerExists() throws IOException, ClassNotFoundException {
        List<MatchResult> named = Pattern.compile("(io\\.redisha\\.[\\w.]+)::(\\S+)")
                .matcher(Files.readString(Path.of("src/main/jvm/engine.options")))
                .results()
                .toList();

        assertThat(named).isNotEmpty();
        for (MatchResult method : named) {
            assertThat(Class.forName(method.group(1)).getDeclaredMethods())
                    .as(method.group())
                    .extracting(Method::getName)
                    .anyMatch(name -> name.matches(method.group(2).replace("*", ".*")));
        }
    }
}
