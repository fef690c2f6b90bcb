package io.redisha.engine.script;

import static io.redisha.engine.command.CommandException.error;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.bytes.Words;
import io.redisha.engine.resp.Request;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** The functions of the {@code redis} table that need the server. The others are in {@code sandbox.lua}. */
final class RedisApi {
    private static final Logger LOG = LoggerFactory.getLogger(RedisApi.class);
    private static final List<Level> LEVELS = List.of(Level.TRACE, Level.DEBUG, Level.INFO, Level.WARN);
    private static final int REPLICATE_TO_REPLICAS = 2;
    private static final int REPLICATE_TO_ALL = 3;

    private final Lua lua;
    private final Host host;
    private final Buffer arguments;
    private final Buffer reply;
    private final ReplyDecoder decoder;
    private Request request = new Request();
    private boolean replyTooLarge;
    private boolean resp3;

    RedisApi(Lua lua, Names names, Host host) {
        this.lua = lua;
        this.host = host;
        arguments = new Buffer(lua.heap);
        reply = new Buffer(lua.heap);
        decoder = new ReplyDecoder(lua, names, reply);
    }

    Map<String, Lua.Function> functions() {
        return Map.of(
                "call", this::call,
                "acl_check_cmd", this::checkCommand,
                "setresp", this::setProtocol,
                "set_repl", this::setReplication,
                "sha1hex", this::digest,
                "log", this::log);
    }

    boolean isResp3() {
        return resp3;
    }

    void afterRun() {
        resp3 = false;
        reply.clear();
        int capacity = arguments.array().length;
        if (arguments.clear().array().length < capacity) {
            // Its slices would keep the large array alive.
            request = new Request();
        }
    }

    /** The command must finish whatever becomes of its reply. */
    void acceptReply(byte[] bytes, int offset, int length) {
        try {
            if (!replyTooLarge) {
                reply.add(bytes, offset, length);
            }
        } catch (LuaError e) {
            replyTooLarge = true;
        }
    }

    private int call() {
        readRequest();
        reply.truncate(0);
        replyTooLarge = false;
        host.call(request, resp3);
        if (replyTooLarge) {
            throw LuaError.NO_MEMORY;
        }
        if (reply.size() == 0) {
            throw error("The command gave no reply");
        }
        boolean failed = reply.array()[0] == '-';
        if (failed) {
            lua.pushFailure();
        }
        decoder.push();
        return failed ? 2 : 1;
    }

    private void readRequest() {
        int count = lua.top();
        if (count == 0) {
            throw error("Please specify at least one argument for this redis lib call");
        }
        arguments.truncate(0);
        request.begin();
        for (int i = 1; i <= count; i++) {
            int start = arguments.size();
            switch (lua.type(i)) {
                case Lua.STRING -> lua.copy(i, arguments);
                // Adding zero drops the sign of -0.
                case Lua.NUMBER -> arguments.addReal(lua.toNumber(i) + 0.0);
                default -> throw error("Lua redis lib command arguments must be strings or integers");
            }
            request.add(arguments.array(), start, arguments.size() - start);
        }
    }

    private int checkCommand() {
        readRequest();
        lua.push(host.permits(request));
        return 1;
    }

    private int setProtocol() {
        int version = onlyInteger("setresp");
        if (version != 2 && version != 3) {
            throw error("RESP version must be 2 or 3.");
        }
        resp3 = version == 3;
        return 0;
    }

    private int setReplication() {
        int targets = onlyInteger("set_repl");
        if ((targets & ~REPLICATE_TO_ALL) != 0) {
            throw error("Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE.");
        }
        host.setReplicated((targets & REPLICATE_TO_REPLICAS) != 0);
        return 0;
    }

    private int onlyInteger(String function) {
        if (lua.top() != 1) {
            throw error("redis." + function + "() requires one argument.");
        }
        return (int) lua.toNumber(1);
    }

    private int digest() {
        if (lua.top() != 1) {
            throw error("wrong number of arguments");
        }
        lua.push(Sha1.hex(Slice.of(lua.makeString(1) ? lua.toBytes(1) : new byte[0])));
        return 1;
    }

    private int log() {
        if (lua.top() < 2) {
            throw error("redis.log() requires two arguments or more.");
        }
        if (!lua.isNumber(1)) {
            throw error("First argument must be a number (log level).");
        }
        int level = (int) lua.toNumber(1);
        if (level < 0 || level >= LEVELS.size()) {
            throw error("Invalid debug level.");
        }
        if (LOG.isEnabledForLevel(LEVELS.get(level))) {
            StringJoiner message = new StringJoiner(" ");
            for (int i = 2; i <= lua.top(); i++) {
                if (lua.makeString(i)) {
                    message.add(lua.toText(i));
                }
            }
            LOG.atLevel(LEVELS.get(level)).log("A script says {}", Words.quote(message.toString()));
        }
        return 0;
    }
}
