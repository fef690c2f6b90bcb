package io.redisha.engine.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * {@code make fuzz}. Its arguments are a folder, the seconds for each target, how many run at once, and their names or
 * none for all. Each has a process of its own, so that no crash stops the others.
 */
public final class Fuzz {
    static final String CORPUS = "corpus";
    static final String DICTIONARY = "dictionary.txt";

    private static final String FINDINGS = "findings";
    private static final Pattern INPUTS_TRIED = Pattern.compile("^#(\\d+)", Pattern.MULTILINE);

    private Fuzz() {}

    public static void main(String[] arguments) throws InterruptedException, ExecutionException {
        Path root = Path.of(arguments[0]).toAbsolutePath();
        int seconds = Integer.parseInt(arguments[1]);
        List<String> names = arguments.length > 3 ? List.of(arguments).subList(3, arguments.length) : Targets.names();
        if (!Targets.names().containsAll(names)) {
            System.err.println("The targets are: " + String.join(" ", Targets.names()));
            System.exit(2);
        }
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly)));
        boolean passed = true;
        try (ExecutorService jobs = Executors.newFixedThreadPool(Integer.parseInt(arguments[2]))) {
            for (Future<Boolean> job : names.stream()
                    .map(name -> jobs.submit(() -> fuzz(name, root.resolve(name), seconds)))
                    .toList()) {
                passed &= job.get();
            }
        }
        System.exit(passed ? 0 : 1);
    }

    private static boolean fuzz(String name, Path folder, int seconds) throws IOException, InterruptedException {
        Path corpus = Files.createDirectories(folder.resolve(CORPUS));
        Path findings = Files.createDirectories(folder.resolve(FINDINGS));
        // The corpus is tried first, so a finding that has not been mended comes straight back.
        for (Path old : filesIn(findings)) {
            Files.move(old, corpus.resolve(old.getFileName()), StandardCopyOption.REPLACE_EXISTING);
        }
        Path log = folder.resolve("log.txt");
        int status = new ProcessBuilder(command(name, seconds))
                .directory(Files.createDirectories(folder.resolve("work")).toFile())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(log.toFile())
                .start()
                .waitFor();
        String tried = INPUTS_TRIED
                .matcher(Files.readString(log, ISO_8859_1))
                .results()
                .reduce("0", (_, line) -> line.group(1), (_, last) -> last);
        List<Path> found = filesIn(findings);
        boolean passed = status == 0 && found.isEmpty();
        System.out.printf(
                "%-16s %10s inputs, %s%n%s",
                name,
                tried,
                passed ? "no finding" : "FAILED: see " + log,
                found.stream().map(file -> "    " + file + "\n").collect(Collectors.joining()));
        return passed;
    }

    private static List<String> command(String name, int seconds) {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:-OmitStackTraceInFastThrow",
                // Far below what a length of 31 bits could ask for.
                "-Xmx128m",
                // As on a server's loop, where Lua recurses.
                "-Xss32m",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-Dredisha.checkMemory=true",
                "-Dio.netty.leakDetection.level=disabled",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=off",
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + JazzerEntry.class.getName(),
                "--target_args=" + name,
                "--mutator_framework=false",
                "--instrumentation_includes=io.redisha.engine.**",
                "--instrumentation_excludes=io.redisha.engine.store.Memory",
                "--custom_hook_includes=io.redisha.engine.**",
                "--keep_going=20",
                "-max_total_time=" + seconds,
                "-timeout=60",
                "-max_len=16384",
                "-report_slow_units=60",
                "-dict=../" + DICTIONARY,
                "-artifact_prefix=../" + FINDINGS + "/",
                "../" + CORPUS);
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }
}
