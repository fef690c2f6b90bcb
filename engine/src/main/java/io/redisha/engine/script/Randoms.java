package io.redisha.engine.script;

/** {@code math.random}, on POSIX's 48-bit generator, so that a seed gives the numbers that it gives in Redis. */
final class Randoms {
    private static final long MULTIPLIER = 0x5DEECE66DL;
    private static final long INCREMENT = 0xB;
    private static final long MASK = (1L << 48) - 1;
    private static final long SEED_SUFFIX = 0x330E;

    private final Lua lua;
    private final Arguments arguments;
    private long state;

    Randoms(Lua lua, long seed) {
        this.lua = lua;
        arguments = new Arguments(lua, "random");
        state = seed & MASK;
    }

    int seed() {
        state = Integer.toUnsignedLong(new Arguments(lua, "randomseed").integer(1)) << 16 | SEED_SUFFIX;
        return 0;
    }

    int next() {
        state = (state * MULTIPLIER + INCREMENT) & MASK;
        double fraction = (double) ((state >>> 17) % Integer.MAX_VALUE) / Integer.MAX_VALUE;
        int count = lua.top();
        if (count > 2) {
            throw new LuaError("wrong number of arguments");
        }
        if (count == 0) {
            lua.push(fraction);
        } else {
            int least = count == 1 ? 1 : arguments.integer(1);
            int most = arguments.integer(count);
            arguments.check(least <= most, count, "interval is empty");
            lua.push(Math.floor(fraction * ((double) most - least + 1)) + least);
        }
        return 1;
    }
}
