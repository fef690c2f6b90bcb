package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.ADMIN;
import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.STALE;

import io.redisha.engine.bytes.Glob;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.config.Setting;
import io.redisha.engine.config.Settings;
import io.redisha.engine.net.Address;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

final class ConfigCommands {
    private final DataNode node;
    private final Settings settings;

    ConfigCommands(DataNode node) {
        this.node = node;
        settings = node.server.settings;
    }

    void register(CommandTable table) {
        table.family("admin")
                .add("config|get", -3, this::get, ADMIN, LOADING, STALE)
                .add("config|set", -4, this::set, ADMIN, LOADING, STALE)
                .add("config|resetstat", 2, this::resetStatistics, ADMIN, LOADING, STALE)
                .add("config|rewrite", 2, ConfigCommands::rewrite, ADMIN, LOADING, STALE);
    }

    private void get(Call call) {
        Map<String, String> found = new LinkedHashMap<>();
        for (int i = 2; i < call.count(); i++) {
            Slice pattern = Slice.of(call.text(i).toLowerCase(Locale.ROOT));
            settings.all().forEach((name, setting) -> {
                if (Glob.matches(pattern, Slice.of(name))) {
                    found.put(name, setting.equals(settings.replicaOf) ? currentMaster() : setting.print());
                }
            });
        }
        call.reply().map(found.size());
        found.forEach((name, value) -> call.reply().bulk(name).bulk(value));
    }

    private String currentMaster() {
        Address master = node.replication.masterAddress();
        return master == null ? "" : master.host() + " " + master.port();
    }

    private void set(Call call) {
        if (call.count() % 2 != 0) {
            throw CommandException.wrongArity("config|set");
        }
        Map<Setting<?>, Runnable> changes = new LinkedHashMap<>();
        for (int i = 2; i < call.count(); i += 2) {
            String name = call.text(i);
            Setting<?> setting = settings.find(name);
            if (setting == null) {
                throw CommandException.error("Unknown option or number of arguments for CONFIG SET - '" + name + "'");
            }
            if (!setting.isMutable()) {
                throw failure(name, "can't set immutable config");
            }
            if (!Slice.of(call.text(i + 1)).equals(call.arg(i + 1))) {
                throw failure(name, "the text is not UTF-8");
            }
            try {
                if (changes.put(setting, setting.prepare(List.of(call.text(i + 1)))) != null) {
                    throw failure(name, "duplicate parameter");
                }
            } catch (IllegalArgumentException e) {
                throw failure(name, String.valueOf(e.getMessage()));
            }
        }
        settings.change(List.copyOf(changes.values()));
        call.reply().ok();
    }

    private static CommandException failure(String name, String reason) {
        return CommandException.error("CONFIG SET failed (possibly related to argument '" + name + "') - " + reason);
    }

    private void resetStatistics(Call call) {
        node.server.resetStatistics();
        call.reply().ok();
    }

    /** Sentinels queue this with REPLICAOF, so it has to fail when it runs and not as an unknown command. */
    private static void rewrite(Call call) {
        throw CommandException.error("A data node does not rewrite its config file");
    }
}
