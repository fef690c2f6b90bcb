package io.redisha.engine.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;

/** A raw connection. Replies are rendered as text, such as {@code OK}, {@code -ERR ...} or {@code [a, nil]}. */
public final class Wire implements AutoCloseable {
    public static final String CLOSED = "(closed)";

    private final Socket socket = new Socket();
    private final InputStream in;

    Wire(int port) throws IOException {
        socket.setReceiveBufferSize(64 * 1024);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout((int) TestNode.PATIENCE.toMillis());
        socket.connect(new InetSocketAddress(TestNode.LOOPBACK, port));
        in = new BufferedInputStream(socket.getInputStream());
    }

    public String ask(String inlineCommand) throws IOException {
        return send(inlineCommand).read();
    }

    /** Sends the commands together, and returns a reply for each. */
    public List<String> askAll(String... inlineCommands) throws IOException {
        return send(inlineCommands).read(inlineCommands.length);
    }

    public Wire send(String... inlineCommands) throws IOException {
        return sendRaw(String.join("\r\n", inlineCommands) + "\r\n");
    }

    public Wire sendRaw(String bytes) throws IOException {
        socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
        return this;
    }

    /** For arguments that are too long for an inline command. */
    public Wire sendWords(String... words) throws IOException {
        StringBuilder request = new StringBuilder("*" + words.length + "\r\n");
        for (String word : words) {
            request.append('$')
                    .append(word.length())
                    .append("\r\n")
                    .append(word)
                    .append("\r\n");
        }
        return sendRaw(request.toString());
    }

    public List<String> read(int count) throws IOException {
        List<String> replies = new ArrayList<>();
        while (replies.size() < count) {
            replies.add(read());
        }
        return replies;
    }

    public String read() throws IOException {
        String line = readLine();
        String rest = line.isEmpty() ? "" : line.substring(1);
        return switch (line.isEmpty() ? '\n' : line.charAt(0)) {
            case '\n' -> read();
            case '+', ':' -> rest;
            case '_' -> "nil";
            case '$', '=' -> rest.equals("-1") ? "nil" : readBulk(Integer.parseInt(rest));
            case '*' -> rest.equals("-1") ? "nil" : read(Integer.parseInt(rest)).toString();
            case '~', '>' -> line.charAt(0) + read(Integer.parseInt(rest)).toString();
            case '%' -> "%" + read(2 * Integer.parseInt(rest));
            default -> line;
        };
    }

    public String readLine() throws IOException {
        StringBuilder line = new StringBuilder();
        try {
            for (int next = in.read(); next >= 0; next = in.read()) {
                if (next == '\n') {
                    return line.toString().stripTrailing();
                }
                line.append((char) next);
            }
        } catch (SocketException reset) {
            return CLOSED;
        }
        return CLOSED;
    }

    public String readRaw(int length) throws IOException {
        return new String(in.readNBytes(length), ISO_8859_1);
    }

    private String readBulk(int length) throws IOException {
        String text = readRaw(length);
        in.skipNBytes(2);
        return text;
    }

    public boolean hasInput() throws IOException {
        return in.available() > 0;
    }

    public void endOutput() throws IOException {
        socket.shutdownOutput();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
