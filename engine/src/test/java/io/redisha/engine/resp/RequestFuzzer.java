package io.redisha.engine.resp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.redisha.engine.bytes.ByteSink;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.bytes.Words;
import io.redisha.engine.fuzz.Inputs;
import io.redisha.engine.fuzz.Target;
import io.redisha.engine.store.Records;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Requests mean the same however they arrive, and the same again once they have been passed on to a replica. */
public final class RequestFuzzer implements Target {
    private record Outcome(List<List<Slice>> requests, String error) {}

    @Override
    public List<byte[]> seeds() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new RespWriter(bytes::write)
                .strings(List.of("SET", "key", "a value of some length"))
                .strings(Collections.nCopies(10, ""))
                .array(0)
                .drain();
        return List.of(bytes.toByteArray(), ("\r\nECHO " + Words.quote("a \"b\"\n") + " 'c\\'d'\n").getBytes(UTF_8));
    }

    @Override
    public boolean accepts(byte[] input) {
        boolean authenticated = input.length % 4 != 0;
        ByteArrayOutputStream passedOn = new ByteArrayOutputStream();
        Outcome whole = parse(List.of(input), authenticated, passedOn::write);

        assertThat(parse(Inputs.pieces(input), authenticated, (_, _, _) -> {})).isEqualTo(whole);
        assertThat(parse(List.of(passedOn.toByteArray()), true, (_, _, _) -> {}))
                .isEqualTo(new Outcome(whole.requests(), null));
        return whole.error() == null;
    }

    private static Outcome parse(List<byte[]> pieces, boolean authenticated, ByteSink passedOn) {
        InputBuffer input = new InputBuffer();
        RequestParser parser = new RequestParser();
        parser.setLimits(Records.MAX_STRING_BYTES, authenticated);
        Request request = new Request();
        RespWriter out = new RespWriter(passedOn);
        List<List<Slice>> requests = new ArrayList<>();
        for (int i = 0; i < pieces.size() && parser.error() == null; i++) {
            input.append(Unpooled.wrappedBuffer(pieces.get(i)));
            while (parser.parse(input, input.start(), request)) {
                Request copy = request.copy();
                requests.add(IntStream.range(0, copy.count())
                        .mapToObj(copy::argument)
                        .toList());
                request.writeTo(out);
                input.consume(request.wire().length());
            }
        }
        out.drain();
        return new Outcome(requests, parser.error());
    }
}
