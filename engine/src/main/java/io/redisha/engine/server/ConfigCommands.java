package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.ADMIN;
import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.NO_SCRIPT;
import static io.redisha.engine.command.Flag.STALE;

import io.redisha.engine.bytes.Glob;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.config.Permission;
import io.redisha.engine.config.Setting;
import io.redisha.engine.config.SettingRefused;
import io.redisha.engine.config.Settings;
import io.redisha.engine.net.Address;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** {@code CONFIG} on a data node. */
final class ConfigCommands {
    private final DataNode node;
    private final Settings settings;
    private String lastKnownMaster;

    ConfigCommands(DataNode node) {
        this.node = node;
        settings = node.server.settings;
        lastKnownMaster = settings.replicaOf.print();
    }

    void register(CommandTable table) {
        ConfigRewrites rewrites =
                new ConfigRewrites(node.server, rewrite -> rewrite.replace(settings.replicaOf, masterAtRestart()));
        table.family("server")
                .add("config|get", -3, this::get, ADMIN, NO_SCRIPT, LOADING, STALE)
                .add("config|set", -4, this::set, ADMIN, NO_SCRIPT, LOADING, STALE)
                .add("config|resetstat", 2, this::resetStatistics, ADMIN, NO_SCRIPT, LOADING, STALE)
                .add("config|rewrite", 2, rewrites::rewrite, ADMIN, NO_SCRIPT, LOADING, STALE)
                .add("config|help", 2, ConfigCommands::help, LOADING, STALE);
    }

    static boolean isPermitted(Setting<Permission> permission, Call call) {
        return permission.get().covers(Client.of(call).link.remoteAddress());
    }

    private void get(Call call) {
        Map<String, String> found = new LinkedHashMap<>();
        for (int i = 2; i < call.count(); i++) {
            Setting<?> named = settings.find(call.text(i));
            if (named != null) {
                found.put(call.text(i), print(named));
                continue;
            }
            Slice pattern = Slice.of(call.text(i).toLowerCase(Locale.ROOT));
            settings.all().forEach((name, setting) -> {
                if (!settings.isHidden(name) && Glob.matches(pattern, Slice.of(name))) {
                    found.put(name, print(setting));
                }
            });
        }
        if (Client.of(call).login.user().profile().isConfined()) {
            found.keySet().removeIf(Secrets::isSecret);
        }
        call.reply().map(found.size());
        found.forEach((name, value) -> call.reply().bulk(name).bulk(value));
    }

    private String print(Setting<?> setting) {
        if (!setting.equals(settings.replicaOf)) {
            return setting.print();
        }
        Address master = node.replication.masterAddress();
        return master == null || node.replication.source().isSet() ? "" : master.host() + " " + master.port();
    }

    /** A node that is loading, or is between roles, is no master, and must not be made one by a restart. */
    private String masterAtRestart() {
        if (node.replication.isMaster() || node.replication.masterAddress() != null) {
            lastKnownMaster = print(settings.replicaOf);
        }
        return lastKnownMaster;
    }

    private void set(Call call) {
        if (call.count() % 2 != 0) {
            throw CommandException.SYNTAX;
        }
        Map<Setting<?>, Integer> positions = new LinkedHashMap<>();
        for (int i = 2; i < call.count(); i += 2) {
            if (positions.put(changeable(call, call.text(i)), i) != null) {
                throw failure(call.text(i), "duplicate parameter");
            }
        }
        List<Runnable> changes = new ArrayList<>();
        positions.forEach((setting, at) -> changes.add(prepare(call, setting, at)));
        try {
            settings.change(changes);
        } catch (SettingRefused e) {
            int at = positions.keySet().stream()
                    .filter(e::isAbout)
                    .findFirst()
                    .map(positions::get)
                    .orElse(2);
            throw failure(call.text(at), String.valueOf(e.getMessage()));
        }
        call.reply().ok();
    }

    private Setting<?> changeable(Call call, String name) {
        Setting<?> setting = settings.find(name);
        if (setting == null) {
            throw CommandException.error("Unknown option or number of arguments for CONFIG SET - '" + name + "'");
        }
        if (!setting.isMutable()) {
            throw failure(name, "can't set immutable config");
        }
        if (isDecidedByLoad(setting) && !node.replication.hasStarted() && !node.isReplaying()) {
            throw CommandException.LOADING;
        }
        if (settings.isProtected(setting)) {
            if (!isPermitted(settings.protectedConfigs, call)) {
                throw failure(name, "can't set protected config");
            }
            if (setting.equals(settings.directory)
                    && (node.replication.log().isOn() || node.replication.log().isRetiring())) {
                throw failure(name, "the append-only log cannot move: turn appendonly off first");
            }
            if (node.replication.isLoading()) {
                throw CommandException.LOADING;
            }
        }
        return setting;
    }

    /** The first has already chosen the files to load, and those may hold a value for the second. */
    private boolean isDecidedByLoad(Setting<?> setting) {
        return setting.equals(settings.log.enabled) || setting.equals(settings.events.classes);
    }

    private static Runnable prepare(Call call, Setting<?> setting, int at) {
        if (!Slice.of(call.text(at + 1)).equals(call.arg(at + 1))) {
            throw failure(call.text(at), "the text is not UTF-8");
        }
        try {
            return setting.prepare(List.of(call.text(at + 1)));
        } catch (IllegalArgumentException e) {
            throw failure(call.text(at), String.valueOf(e.getMessage()));
        }
    }

    private static CommandException failure(String name, String reason) {
        return CommandException.error("CONFIG SET failed (possibly related to argument '" + name + "') - " + reason);
    }

    private void resetStatistics(Call call) {
        node.server.resetStatistics();
        call.reply().ok();
    }

    private static void help(Call call) {
        call.help(
                "GET <pattern> [<pattern> ...]",
                "    Shows the settings whose names match.",
                "SET <name> <value> [<name> <value> ...]",
                "    Changes all of these settings, or none.",
                "RESETSTAT",
                "    Zeroes the counters of INFO.",
                "REWRITE",
                "    Brings the configuration file up to date.");
    }
}
