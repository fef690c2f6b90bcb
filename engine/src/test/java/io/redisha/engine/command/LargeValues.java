package io.redisha.engine.command;

import io.redisha.engine.store.ValueType;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;

/**
 * Keeps one large value of each type under the type's name, and changes them at random. In a command, {@code #} is a
 * number below the values' size, {@code ~} a small number, {@code %} a byte's offset, and {@code @} an element that
 * the value may have.
 */
final class LargeValues {
    private static final List<ValueType> TYPES = List.of(ValueType.values());
    private static final Pattern PLACEHOLDER = Pattern.compile("[#~%@]");

    private static final List<String> SMALL_CHANGES = commands("""
            SETRANGE string % @, SETBIT string % 1, BITFIELD string INCRBY i64 % #, APPEND string @
            LPUSH list @ @, RPUSH list @, LPOP list ~, RPOP list ~, LSET list # @, LSET list -~ x, LTRIM list ~ -~
            LMOVE list list LEFT RIGHT, LMOVE list list RIGHT LEFT, LMOVE list other LEFT LEFT
            SADD set @ new#, SREM set @, SPOP set ~, SMOVE set others @
            HSET hash @ #, HSET hash @ @, HSET hash new# #, HDEL hash @ new#, HINCRBY hash @ 1
            ZADD zset ~ @, ZADD zset # @, ZADD zset # new#, ZINCRBY zset -~ @, ZREM zset @, ZPOPMIN zset ~, ZPOPMAX zset
            XADD stream 9999-* f @, XDEL stream #-1 #-1, XACK stream g #-1 #-1, XACK stream h #-1
            XCLAIM stream g c~ 0 #-1 FORCE, XCLAIM stream h c0 0 #-1 RETRYCOUNT #, XREADGROUP GROUP g c~ COUNT ~ STREAMS stream >
            XREADGROUP GROUP g c~ COUNT ~ STREAMS stream #, XAUTOCLAIM stream g c~ 0 # COUNT 3, XTRIM stream MINID ~~
            SET small# @, DEL small#, HSET smallhash~ f #""");

    private static final List<String> LARGE_CHANGES = commands("""
            LINSERT list BEFORE @ @, LREM list 1 @, LREM list -2 @, LREM list 0 @, LTRIM list # -1, LTRIM list 0 #
            ZREMRANGEBYRANK zset # #, SPOP set #, BITOP NOT string string, XTRIM stream MAXLEN #, XSETID stream #-1
            XGROUP DESTROY stream h, XGROUP CREATE stream h 0, XGROUP DELCONSUMER stream g c~, XGROUP SETID stream g #""");

    private static final List<String> KEY_CHANGES = commands("""
            EXPIRE KEY 100#, PERSIST KEY, DEL KEY, SET KEY x, COPY KEY copy REPLACE, MOVE KEY 1, SWAPDB 0 1, FLUSHDB ASYNC
            RENAME KEY elsewhere; RENAME elsewhere KEY""");

    private final CommandRunner runner;
    private final Random random;
    private int size;
    private String padding = "";

    LargeValues(CommandRunner runner, Random random) {
        this.runner = runner;
        this.random = random;
    }

    /** Large by their count of elements, or else by their bytes. */
    void fillMissing() {
        boolean many = random.nextBoolean();
        for (ValueType type : TYPES) {
            if (!runner.run("TYPE " + type.publicName()).equals("+" + type.publicName()) || random.nextBoolean()) {
                fill(type, many ? 2500 : 400, many ? 1 : 500);
            }
        }
    }

    void fill(ValueType type, int count, int elementBytes) {
        size = count;
        padding = "x".repeat(elementBytes);
        runner.run("DEL " + type.publicName());
        for (int i = 0; i < count; i++) {
            runner.run(
                    switch (type) {
                        case STRING -> "APPEND string " + element(i) + "y".repeat(100);
                        case LIST -> "RPUSH list " + element(i % (count * 2 / 3));
                        case SET -> "SADD set " + element(i);
                        case HASH -> "HSET hash " + element(i) + " " + i;
                        case SORTED_SET -> "ZADD zset " + i / 7 + " " + element(i);
                        case STREAM -> "XADD stream " + i + "-1 f " + element(i);
                    });
        }
        if (type == ValueType.STREAM) {
            runner.run("XGROUP CREATE stream g 0");
            runner.run("XGROUP CREATE stream h 0");
            runner.run("XREADGROUP GROUP h c0 COUNT 200 STREAMS stream >");
            for (int i = 0; i < 9; i++) {
                runner.run("XREADGROUP GROUP g c" + i % 3 + " COUNT " + count / 10 + " STREAMS stream >");
            }
        }
    }

    void changeOneElement(ValueType type) {
        run(
                switch (type) {
                    case STRING -> "SETBIT string % 1";
                    case LIST -> "LMOVE list list RIGHT LEFT";
                    case SET -> "SREM set @";
                    case HASH -> "HSET hash @ #";
                    case SORTED_SET -> "ZADD zset # @";
                    case STREAM -> "XDEL stream #-1";
                });
    }

    /** Commands that meet a missing key or another type change nothing, as they would for a client. */
    void changeAnything() {
        int dice = random.nextInt(200);
        List<String> choices = dice < 2 ? KEY_CHANGES : dice < 12 ? LARGE_CHANGES : SMALL_CHANGES;
        String key = TYPES.get(random.nextInt(TYPES.size())).publicName();
        for (String command : choices.get(random.nextInt(choices.size())).split("; ", -1)) {
            run(command.replace("KEY", key));
        }
    }

    private void run(String command) {
        runner.run(PLACEHOLDER.matcher(command).replaceAll(match -> switch (match.group()) {
            case "#" -> Integer.toString(random.nextInt(size));
            case "~" -> Integer.toString(random.nextInt(5));
            case "%" -> Integer.toString(random.nextInt(300_000));
            default -> element(random.nextInt(size));
        }));
    }

    private String element(int number) {
        return number + padding;
    }

    private static List<String> commands(String text) {
        return List.of(text.split(", |\n"));
    }
}
