package io.redisha.e2e.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A program and its arguments. No shell reads them. */
public record Command(List<String> words) {
    public static class Failed extends RuntimeException {
        public Failed(String message) {
            super(message);
        }
    }

    static Command of(String... words) {
        return new Command(List.of(words));
    }

    static Command script(String pathInCheckout) {
        return of(Folders.CHECKOUT.resolve(pathInCheckout).toString());
    }

    public Command with(String... more) {
        return new Command(Stream.concat(words.stream(), Stream.of(more)).toList());
    }

    /** Returns the standard output, or throws {@link Failed} with the standard error. */
    public String run() {
        return run("");
    }

    public String run(String input) {
        return run(new ByteArrayInputStream(input.getBytes(UTF_8)));
    }

    String run(Path input) {
        try (InputStream stream = Files.newInputStream(input)) {
            return run(stream);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String run(InputStream input) {
        Process process = start(Redirect.PIPE);
        CompletableFuture<String> output = collect(process.getInputStream());
        CompletableFuture<String> errors = collect(process.getErrorStream());
        String inputError = "";
        try (OutputStream stdin = process.getOutputStream()) {
            input.transferTo(stdin);
        } catch (IOException e) {
            inputError = e.toString(); // If the program ended early, its own message says more.
        }
        if (process.onExit().join().exitValue() != 0 || !inputError.isEmpty()) {
            throw new Failed("%s failed:%n%s%s".formatted(String.join(" ", words), errors.join(), inputError));
        }
        return output.join().strip();
    }

    boolean succeeds() {
        try {
            run();
            return true;
        } catch (Failed e) {
            return false;
        }
    }

    public Process start(Redirect errors) {
        var builder = new ProcessBuilder(words).redirectError(errors);
        builder.environment().put("TOOLS", Folders.TOOLS.toString());
        try {
            return builder.start();
        } catch (IOException e) {
            throw new Failed(e.toString());
        }
    }

    private static CompletableFuture<String> collect(InputStream stream) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try (stream) {
                        return new String(stream.readAllBytes(), UTF_8);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                },
                task -> Thread.ofPlatform().daemon().start(task));
    }
}
