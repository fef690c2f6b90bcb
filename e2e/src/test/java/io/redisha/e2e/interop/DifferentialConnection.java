package io.redisha.e2e.interop;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/** Sends words with one character for each byte, and reads replies as they are on the wire. */
final class DifferentialConnection implements AutoCloseable {
    private static final int TIMEOUT_MILLIS = 30_000;

    private final Socket socket;
    private final BufferedReader input;

    DifferentialConnection(ServerProcess server) throws IOException {
        socket = new Socket(InetAddress.ofLiteral(ServerProcess.HOST), server.port());
        socket.setSoTimeout(TIMEOUT_MILLIS);
        input = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
    }

    DifferentialReply ask(String... words) {
        return ask(List.of(words));
    }

    DifferentialReply ask(List<String> words) {
        send(words);
        return receive();
    }

    void send(List<String> words) {
        StringBuilder request = new StringBuilder("*" + words.size() + "\r\n");
        words.forEach(word -> request.append("$" + word.length() + "\r\n" + word + "\r\n"));
        try {
            socket.getOutputStream().write(request.toString().getBytes(ISO_8859_1));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    DifferentialReply receive() {
        try {
            return read();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean hasInput() throws IOException {
        return input.ready();
    }

    private DifferentialReply read() throws IOException {
        char type = next();
        String text = restOfLine(0);
        if ((type == '$' || type == '*') && text.equals("-1")) {
            return new DifferentialReply('_', type + text, List.of());
        }
        List<DifferentialReply> elements = new ArrayList<>();
        if (type == '$' || type == '=') {
            text = restOfLine(Integer.parseInt(text));
        } else if (type == '*' || type == '~' || type == '%') {
            for (int left = Integer.parseInt(text) * (type == '%' ? 2 : 1); left > 0; left--) {
                elements.add(read());
            }
        }
        return new DifferentialReply(type, text, elements);
    }

    /** Reads this many characters whatever they are, then on to the next CRLF. */
    private String restOfLine(int atLeast) throws IOException {
        StringBuilder line = new StringBuilder();
        while (line.indexOf("\r\n", atLeast) < 0) {
            line.append(next());
        }
        return line.substring(0, line.length() - 2);
    }

    private char next() throws IOException {
        int next = input.read();
        if (next < 0) {
            throw new EOFException("the server closed the connection");
        }
        return (char) next;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
