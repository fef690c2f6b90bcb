package io.redisha.engine.server;

import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.resp.Request;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Ways of reading a call's arguments that several of the server's commands share. */
final class Arguments {
    private Arguments() {}

    /** The arguments from this position on, in lower case. */
    static Set<String> wordsFrom(Call call, int first) {
        return IntStream.range(first, call.count())
                .mapToObj(i -> call.text(i).toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }

    /** The request that the arguments from this position on make up. */
    static Request requestFrom(Call call, int first) {
        Request request = new Request();
        for (int i = first; i < call.count(); i++) {
            request.add(call.arg(i).array(), call.arg(i).offset(), call.arg(i).length());
        }
        return request;
    }

    /** Reads {@code ON} or {@code OFF}. */
    static boolean isOn(Call call, int index) {
        if (!call.arg(index).is("on") && !call.arg(index).is("off")) {
            throw CommandException.SYNTAX;
        }
        return call.arg(index).is("on");
    }
}
