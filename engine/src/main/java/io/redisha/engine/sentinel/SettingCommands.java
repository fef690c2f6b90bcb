package io.redisha.engine.sentinel;

import io.redisha.engine.bytes.Glob;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.bytes.Words;
import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;
import io.redisha.engine.config.Settings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** SENTINEL SET and SENTINEL CONFIG. Each applies all of its options or none, and answers once they are stored. */
final class SettingCommands {
    private static final String LOG_LEVEL = "loglevel";
    private static final Map<String, String> SCRIPT_FAULTS = Map.of(
            "notification-script", "Notification script seems non existing or non executable",
            "client-reconfig-script", "Client reconfiguration script seems non existing or non executable");

    private final Driver driver;
    private final SentinelConfig config;
    private final Settings serverSettings;
    private final Sentinel.Host host;

    SettingCommands(Driver driver, SentinelConfig config, Settings serverSettings, Sentinel.Host host) {
        this.driver = driver;
        this.config = config;
        this.serverSettings = serverSettings;
        this.host = host;
    }

    void register(CommandTable table) {
        table.family("admin")
                .add("sentinel|set", -5, this::setOfMaster, Flag.ADMIN, Flag.NO_MULTI)
                .add("sentinel|config", -4, this::config, Flag.ADMIN, Flag.NO_MULTI);
    }

    private void setOfMaster(Call call) {
        Group group = QueryCommands.group(call, driver);
        GroupSettings settings = group.settings();
        List<String> changes = new ArrayList<>();
        int next = 3;
        while (next < call.count()) {
            String option = call.text(next).toLowerCase(Locale.ROOT);
            int end = next + (option.equals("rename-command") ? 3 : 2);
            if (end > call.count()) {
                throw unknownOption(call.text(next));
            }
            List<String> values =
                    IntStream.range(next + 1, end).mapToObj(i -> text(call, i)).toList();
            settings = change(settings, option, values);
            String shown = values.stream().map(Words::quote).collect(Collectors.joining(" "));
            changes.add(option + " " + (option.equals("auth-pass") ? "******" : shown));
            next = end;
        }
        GroupSettings changed = settings;
        LaterReply.onceStored(call, driver, now -> driver.machine.configure(group, changed, changes, now));
    }

    private GroupSettings change(GroupSettings settings, String option, List<String> values) {
        String scriptFault = SCRIPT_FAULTS.get(option);
        if (scriptFault != null && config.globals().deniesScriptChanges()) {
            throw CommandException.error("Reconfiguration of scripts path is denied for security reasons. "
                    + "Check the deny-scripts-reconfig configuration directive in your Sentinel configuration");
        }
        // It would let a client have any file sent to a server of its choice.
        if (option.equals("auth-pass-file")) {
            throw CommandException.error("auth-pass-file can be set only in the configuration");
        }
        try {
            return settings.with(option, values);
        } catch (GroupSettings.UnknownOptionException e) {
            throw unknownOption(option);
        } catch (IllegalArgumentException e) {
            String value = values.contains("") ? "" : values.getFirst();
            throw CommandException.error(
                    scriptFault != null
                            ? scriptFault
                            : "Invalid argument '" + value + "' for SENTINEL SET '" + option + "'");
        }
    }

    private static CommandException unknownOption(String option) {
        return CommandException.error("Unknown option or number of arguments for SENTINEL SET '" + option + "'");
    }

    private void config(Call call) {
        if (call.text(2).equalsIgnoreCase("get")) {
            get(call);
        } else if (call.text(2).equalsIgnoreCase("set") && call.count() >= 5) {
            set(call);
        } else {
            throw CommandException.error("Only SENTINEL CONFIG GET <param> [<param> <param> ...]/ "
                    + "SET <param> <value> [<param> <value> ...] are supported.");
        }
    }

    private void get(Call call) {
        Map<String, String> all = new LinkedHashMap<>();
        GlobalSettings.LIVE.forEach(option -> all.put(option, config.globals().get(option)));
        all.put(LOG_LEVEL, serverSettings.logLevel.get());
        Map<String, String> found = new LinkedHashMap<>();
        for (int i = 3; i < call.count(); i++) {
            Slice pattern = Slice.of(call.text(i).toLowerCase(Locale.ROOT));
            all.forEach((option, value) -> {
                if (Glob.matches(pattern, Slice.of(option))) {
                    found.put(option, value);
                }
            });
        }
        QueryCommands.write(call, found);
    }

    private void set(Call call) {
        GlobalSettings globals = config.globals();
        List<Runnable> serverChanges = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (int i = 3; i < call.count(); i += 2) {
            String given = call.text(i);
            String option = given.toLowerCase(Locale.ROOT);
            if (!GlobalSettings.LIVE.contains(option) && !option.equals(LOG_LEVEL)) {
                throw CommandException.error("Invalid argument '" + given + "' to SENTINEL CONFIG SET");
            }
            if (!seen.add(option)) {
                throw CommandException.error("Duplicate argument '" + given + "' to SENTINEL CONFIG SET");
            }
            if (i + 1 == call.count()) {
                throw CommandException.error("Missing argument '" + given + "' value");
            }
            String value = text(call, i + 1);
            try {
                if (option.equals(LOG_LEVEL)) {
                    serverChanges.add(serverSettings.logLevel.prepare(List.of(value)));
                } else {
                    globals = globals.with(option, value);
                }
            } catch (IllegalArgumentException e) {
                throw CommandException.error("Invalid value '" + value + "' to SENTINEL CONFIG SET '" + given + "'");
            }
        }
        if (!serverChanges.isEmpty()) {
            serverSettings.change(serverChanges);
            driver.storage.includeServerSettings();
        }
        config.change(globals);
        Identity self = globals.identity(driver.machine.self().id(), host.port(), host.password());
        LaterReply.onceStored(call, driver, now -> driver.machine.present(self, now));
    }

    /** Decoding other bytes would silently change a password. */
    private static String text(Call call, int index) {
        String text = call.text(index);
        if (!Slice.of(text).equals(call.arg(index))) {
            throw CommandException.error("The value is not UTF-8");
        }
        return text;
    }
}
