package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.ADMIN;
import static io.redisha.engine.command.Flag.FAST;
import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.NO_ASYNC_LOADING;
import static io.redisha.engine.command.Flag.NO_SCRIPT;
import static io.redisha.engine.command.Flag.PROTECTED;
import static io.redisha.engine.command.Flag.STALE;

import io.redisha.engine.command.Call;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;

/**
 * Cluster mode and modules, which answer as in a Redis that runs without them. Clients probe with these commands, and
 * ACL rules name them.
 */
final class AbsentCommands {
    private static final Flag[] CHANGES_CLUSTER = {ADMIN, STALE, NO_ASYNC_LOADING};
    private static final Flag[] CHANGES_MODULES = {ADMIN, NO_SCRIPT, NO_ASYNC_LOADING, PROTECTED};

    private AbsentCommands() {}

    static void register(CommandTable table) {
        table.family("connection")
                .add("asking", 1, AbsentCommands::noCluster, FAST)
                .add("readonly", 1, AbsentCommands::noCluster, FAST, LOADING, STALE)
                .add("readwrite", 1, AbsentCommands::noCluster, FAST, LOADING, STALE);
        table.family("server")
                .add("cluster|addslots", -3, AbsentCommands::noCluster, CHANGES_CLUSTER)
                .add("cluster|addslotsrange", -4, AbsentCommands::noCluster, CHANGES_CLUSTER)
                .add("cluster|bumpepoch", 2, AbsentCommands::noCluster, CHANGES_CLUSTER)
                .add("cluster|count-failure-reports", 3, AbsentCommands::noCluster, ADMIN, STALE)
                .add("cluster|countkeysinslot", 3, AbsentCommands::noCluster, STALE)
                .add("cluster|delslots", -3, AbsentCommands::noCluster, CHANGES_CLUSTER)
                .add("cluster|delslotsrange", -4, AbsentCommands::noCluster, CHANGES_CLUSTER)
                .add("cluster|failover", -2, AbsentCommands::noCluster, CHANGES_CLUSTER)
                .add("cluster|flushslots", 2, AbsentCommands::noCluster, CHANGES_CLUSTER)
                .add("cluster|forget", 3, AbsentCommands::noCluster, CHANGES_CLUSTER)
                .add("cluster|getkeysinslot", 4, AbsentCommands::noCluster, STALE)
                .add("cluster|help", 2, AbsentCommands::noCluster, LOADING, STALE)
                .add("cluster|info", 2, AbsentCommands::noCluster, STALE)
                .add("cluster|keyslot", 3, AbsentCommands::noCluster, STALE)
                .add("cluster|links", 2, AbsentCommands::noCluster, STALE)
                .add("cluster|meet", -4, AbsentCommands::noCluster, CHANGES_CLUSTER)
                .add("cluster|myid", 2, AbsentCommands::noCluster, STALE)
                .add("cluster|myshardid", 2, AbsentCommands::noCluster, STALE)
                .add("cluster|nodes", 2, AbsentCommands::noCluster, STALE)
                .add("cluster|replicas", 3, AbsentCommands::noCluster, ADMIN, STALE)
                .add("cluster|replicate", 3, AbsentCommands::noCluster, CHANGES_CLUSTER)
                .add("cluster|reset", -2, AbsentCommands::noCluster, ADMIN, NO_SCRIPT, STALE)
                .add("cluster|saveconfig", 2, AbsentCommands::noCluster, CHANGES_CLUSTER)
                .add("cluster|set-config-epoch", 3, AbsentCommands::noCluster, CHANGES_CLUSTER)
                .add("cluster|setslot", -4, AbsentCommands::noCluster, CHANGES_CLUSTER)
                .add("cluster|shards", 2, AbsentCommands::noCluster, LOADING, STALE)
                .add("cluster|slaves", 3, AbsentCommands::noCluster, ADMIN, STALE)
                .add("cluster|slots", 2, AbsentCommands::noCluster, LOADING, STALE)
                .add("module|list", 2, call -> call.reply().array(0), ADMIN, NO_SCRIPT)
                .add("module|load", -3, AbsentCommands::noModules, CHANGES_MODULES)
                .add("module|loadex", -3, AbsentCommands::noModules, CHANGES_MODULES)
                .add("module|unload", 3, AbsentCommands::noModules, CHANGES_MODULES)
                .add("module|help", 2, AbsentCommands::moduleHelp, LOADING, STALE);
    }

    private static void noCluster(Call call) {
        throw CommandException.error("This instance has cluster support disabled");
    }

    private static void noModules(Call call) {
        throw CommandException.error("MODULE command not allowed. This server cannot load modules.");
    }

    private static void moduleHelp(Call call) {
        call.help("LIST", "    Name the modules. There are never any, and LOAD, LOADEX and UNLOAD are refused.");
    }
}
