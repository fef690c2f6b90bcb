package io.redisha.e2e.client;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Carries calls of {@link Client} over a pod's standard input and output, one line of JSON each way. */
public final class Wire {
    private static final Gson JSON = new Gson();

    private record Request(String method, JsonArray arguments) {}

    private record Response(
            @Nullable JsonElement result, @Nullable String error) {}

    /** What the client pod threw. For an error reply, the message holds the server's text. */
    public static final class ClientFailed extends RuntimeException {
        ClientFailed(String message) {
            super(message);
        }
    }

    private Wire() {}

    public static Client connect(BufferedReader responses, PrintWriter requests) {
        InvocationHandler handler = (_, method, arguments) -> {
            var values = JSON.toJsonTree(Objects.requireNonNullElse(arguments, new Object[0]));
            String line;
            synchronized (requests) {
                requests.println(JSON.toJson(new Request(method.getName(), values.getAsJsonArray())));
                requests.flush();
                line = responses.readLine();
            }
            if (line == null) {
                throw new ClientFailed("The client pod has gone");
            }
            Response response = JSON.fromJson(line, Response.class);
            if (response.error() != null) {
                throw new ClientFailed(response.error());
            }
            return response.result() == null ? null : JSON.fromJson(response.result(), method.getGenericReturnType());
        };
        return (Client) Proxy.newProxyInstance(Client.class.getClassLoader(), new Class<?>[] {Client.class}, handler);
    }

    static void serve(Client client, BufferedReader requests, PrintWriter responses)
            throws IOException, IllegalAccessException {
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            responses.println(JSON.toJson(execute(client, JSON.fromJson(line, Request.class))));
            responses.flush();
        }
    }

    private static Response execute(Client client, Request request) throws IllegalAccessException {
        Method method = Arrays.stream(Client.class.getMethods())
                .filter(candidate -> candidate.getName().equals(request.method()))
                .findFirst()
                .orElseThrow();
        var arguments = new Object[method.getParameterCount()];
        Arrays.setAll(arguments, i -> JSON.fromJson(request.arguments().get(i), method.getGenericParameterTypes()[i]));
        try {
            Object result = method.invoke(client, arguments);
            return new Response(result == null ? null : JSON.toJsonTree(result), null);
        } catch (InvocationTargetException e) {
            return new Response(null, String.valueOf(e.getCause()));
        }
    }
}
