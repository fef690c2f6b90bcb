package io.redisha.engine.sentinel;

import io.redisha.engine.command.Call;
import io.redisha.engine.net.EventLoop;
import io.redisha.engine.resp.RespWriter;
import java.util.function.Consumer;

/** A reply that may be ready before its handler returns, or only after the state has been stored. */
final class LaterReply {
    private final Call call;
    private boolean sent;
    private Runnable resume = () -> {};

    LaterReply(Call call) {
        this.call = call;
    }

    /** Makes a change, and answers when it has been stored. */
    static void onceStored(Call call, Driver driver, Driver.Input change) {
        LaterReply reply = new LaterReply(call);
        driver.feed(now -> {
            change.apply(now);
            driver.machine.store(stored -> reply.send(
                    stored ? RespWriter::ok : out -> out.error("ERR Failed to save config file. Check server logs.")));
        });
        reply.suspendUnlessSent(driver.loop);
    }

    void send(Consumer<RespWriter> reply) {
        sent = true;
        reply.accept(call.reply());
        resume.run();
    }

    /** The connection resumes in a turn of its own, since its next command may use the machine. */
    void suspendUnlessSent(EventLoop loop) {
        if (!sent) {
            Runnable resumeCaller = call.caller().suspend();
            resume = () -> loop.execute(resumeCaller);
        }
    }
}
