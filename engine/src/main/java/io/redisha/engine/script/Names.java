package io.redisha.engine.script;

/** The fields that mark a table as a special reply, kept in Lua so that they need not be copied there each time. */
final class Names {
    final int error;
    final int relayed;
    final int status;
    final int real;
    final int bigNumber;
    final int verbatim;
    final int format;
    final int string;
    final int map;
    final int set;

    Names(Lua lua) {
        error = lua.keep("err");
        relayed = lua.keep("ignore_error_stats_update");
        status = lua.keep("ok");
        real = lua.keep("double");
        bigNumber = lua.keep("big_number");
        verbatim = lua.keep("verbatim_string");
        format = lua.keep("format");
        string = lua.keep("string");
        map = lua.keep("map");
        set = lua.keep("set");
    }
}
