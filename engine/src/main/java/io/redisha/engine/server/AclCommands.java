package io.redisha.engine.server;

import static io.redisha.engine.command.Flag.ADMIN;
import static io.redisha.engine.command.Flag.LOADING;
import static io.redisha.engine.command.Flag.NO_SCRIPT;
import static io.redisha.engine.command.Flag.STALE;

import io.redisha.engine.acl.Denial;
import io.redisha.engine.acl.DenialLog;
import io.redisha.engine.acl.Profile;
import io.redisha.engine.acl.RuleException;
import io.redisha.engine.acl.Selector;
import io.redisha.engine.acl.User;
import io.redisha.engine.acl.UserFile;
import io.redisha.engine.acl.Users;
import io.redisha.engine.command.Call;
import io.redisha.engine.command.Category;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;
import io.redisha.engine.resp.Request;
import io.redisha.engine.resp.RespWriter;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code ACL} */
final class AclCommands {
    private static final Logger LOG = LoggerFactory.getLogger(AclCommands.class);
    private static final Flag[] FOR_ANYONE = {NO_SCRIPT, LOADING, STALE};
    private static final Flag[] FOR_ADMINS = {ADMIN, NO_SCRIPT, LOADING, STALE};
    private static final int USUAL_PASSWORD_BITS = 256;
    private static final int MAX_PASSWORD_BITS = 4096;
    private static final int USUAL_LOG_ENTRIES = 10;

    private final Server server;
    private final Access access;
    private final Users users;

    AclCommands(Server server, Access access) {
        this.server = server;
        this.access = access;
        users = access.users;
    }

    void register(CommandTable table) {
        table.family("server")
                .add("acl|setuser", -3, this::setUser, FOR_ADMINS)
                .add("acl|getuser", 3, this::getUser, FOR_ADMINS)
                .add("acl|deluser", -3, this::deleteUsers, FOR_ADMINS)
                .add("acl|list", 2, call -> list(call, Profile::describe), FOR_ADMINS)
                .add("acl|users", 2, call -> list(call, Profile::name), FOR_ADMINS)
                .add("acl|dryrun", -4, this::dryRun, FOR_ADMINS)
                .add("acl|log", -2, this::log, FOR_ADMINS)
                .add("acl|load", 2, this::load, FOR_ADMINS)
                .add("acl|save", 2, this::save, FOR_ADMINS)
                .add("acl|whoami", 2, AclCommands::whoAmI, FOR_ANYONE)
                .add("acl|cat", -2, this::categories, FOR_ANYONE)
                .add("acl|genpass", -2, AclCommands::generatePassword, FOR_ANYONE)
                .add("acl|help", 2, AclCommands::help, LOADING, STALE);
    }

    private void setUser(Call call) {
        try {
            users.set(
                    call.arg(2),
                    IntStream.range(3, call.count()).mapToObj(call::arg).toList());
        } catch (RuleException e) {
            throw CommandException.error(e.explanation());
        }
        call.reply().ok();
        access.onUsersChanged(Client.of(call));
    }

    private void getUser(Call call) {
        User user = users.find(call.text(2));
        RespWriter reply = call.reply();
        if (user == null) {
            reply.nil();
            return;
        }
        Profile profile = user.profile();
        reply.map(6).bulk("flags").set(profile.flags().size());
        profile.flags().forEach(reply::bulk);
        reply.bulk("passwords").strings(profile.passwordHashes());
        List<Selector> selectors = profile.selectors();
        describe(reply, selectors.getFirst());
        reply.bulk("selectors").array(selectors.size() - 1L);
        selectors.stream().skip(1).forEach(selector -> describe(reply.map(3), selector));
    }

    private static void describe(RespWriter reply, Selector selector) {
        reply.bulk("commands").bulk(selector.describeCommands());
        reply.bulk("keys").bulk(selector.describeKeys());
        reply.bulk("channels").bulk(selector.describeChannels());
    }

    private void deleteUsers(Call call) {
        List<String> names =
                IntStream.range(2, call.count()).mapToObj(call::text).toList();
        if (names.contains(Users.DEFAULT)) {
            throw CommandException.error("The 'default' user cannot be removed");
        }
        int removed = 0;
        for (String name : names) {
            removed += users.remove(name) ? 1 : 0;
        }
        call.reply().integer(removed);
        access.onUsersChanged(Client.of(call));
    }

    private void list(Call call, Function<Profile, String> line) {
        call.reply().strings(users.all().stream().map(User::profile).map(line).toList());
    }

    private static void whoAmI(Call call) {
        call.reply().bulk(Client.of(call).login.userName());
    }

    private void dryRun(Call call) {
        User user = users.find(call.text(2));
        if (user == null) {
            throw CommandException.error("User '" + call.text(2) + "' not found");
        }
        Request request = Arguments.requestFrom(call, 3);
        Command command = server.commands.find(request);
        if (command == null) {
            throw CommandException.error("Command '" + call.text(3) + "' not found");
        }
        if (!command.accepts(request.count())) {
            throw CommandException.wrongArity(command.name());
        }
        Denial denial = user.profile().check(command, request);
        if (denial == null) {
            call.reply().ok();
        } else {
            call.reply().bulk(denial.detail());
        }
    }

    private void log(Call call) {
        if (hasOption(call) && call.arg(2).is("reset")) {
            access.log.trimTo(0);
            call.reply().ok();
            return;
        }
        List<DenialLog.Entry> entries =
                access.log.latest(hasOption(call) ? Math.max(0, call.integer(2)) : USUAL_LOG_ENTRIES);
        RespWriter reply = call.reply().array(entries.size());
        for (DenialLog.Entry entry : entries) {
            double ageSeconds = (server.loop.unixMillis() - entry.updatedAtUnixMillis()) / 1000.0;
            reply.map(10).bulk("count").integer(entry.count());
            reply.bulk("reason").bulk(entry.denial().reason().publicName);
            reply.bulk("context").bulk(entry.context());
            reply.bulk("object").bulk(entry.denial().object());
            reply.bulk("username").bulk(entry.denial().userName());
            reply.bulk("age-seconds").real(call.scratch().real(ageSeconds));
            reply.bulk("client-info").bulk(entry.clientInfo());
            reply.bulk("entry-id").integer(entry.id());
            reply.bulk("timestamp-created").integer(entry.createdAtUnixMillis());
            reply.bulk("timestamp-last-updated").integer(entry.updatedAtUnixMillis());
        }
    }

    private static boolean hasOption(Call call) {
        if (call.count() > 3) {
            throw call.badSubcommand();
        }
        return call.count() == 3;
    }

    private void load(Call call) {
        try {
            requireFile().loadInto(users);
        } catch (RuleException e) {
            throw CommandException.error(e.getMessage() + ". The users have not been changed");
        }
        call.reply().ok();
        access.onUsersChanged(Client.of(call));
    }

    private void save(Call call) {
        UserFile file = requireFile();
        try {
            file.save(users);
        } catch (IOException e) {
            LOG.warn("Cannot save the users to {}: {}", file.path(), e.toString());
            throw CommandException.error("There was an error trying to save the ACLs: " + e);
        }
        call.reply().ok();
    }

    private UserFile requireFile() {
        UserFile file = access.file();
        if (file == null) {
            throw CommandException.error("This Redis instance is not configured to use an ACL file. Set aclfile, or"
                    + " store the users in the config file with CONFIG REWRITE.");
        }
        return file;
    }

    private void categories(Call call) {
        if (!hasOption(call)) {
            call.reply()
                    .strings(Stream.of(Category.values())
                            .map(Category::publicName)
                            .toList());
            return;
        }
        Category category = Category.named(call.text(2));
        if (category == null) {
            throw CommandException.error("Unknown category '" + call.text(2) + "'");
        }
        call.reply().strings(IntrospectionCommands.namesOf(server.commands, command -> command.isIn(category)));
    }

    private static void generatePassword(Call call) {
        long bits = hasOption(call) ? call.integer(2) : USUAL_PASSWORD_BITS;
        if (bits <= 0 || bits > MAX_PASSWORD_BITS) {
            throw CommandException.error("ACL GENPASS argument must be the number of bits for the output password, a"
                    + " positive number up to " + MAX_PASSWORD_BITS);
        }
        // The server's own generator is seeded, and its output can be seen in replies.
        byte[] bytes = new byte[Math.ceilDiv((int) bits, 8)];
        new SecureRandom().nextBytes(bytes);
        call.reply().bulk(HexFormat.of().formatHex(bytes).substring(0, Math.ceilDiv((int) bits, 4)));
    }

    private static void help(Call call) {
        call.help(
                "CAT [<category>]",
                "    Name the categories, or the commands in one.",
                "DELUSER <name> [<name> ...]",
                "    Delete users and close their connections.",
                "DRYRUN <name> <command> [<arg> ...]",
                "    Say whether the user may make this request, which is not run.",
                "GENPASS [<bits>]",
                "    Make a random password, of 256 bits by default.",
                "GETUSER <name>",
                "    Show one user's rules.",
                "LIST",
                "    Show each user as a line of the config file.",
                "LOAD",
                "    Replace the users with those in the ACL file.",
                "LOG [<count> | RESET]",
                "    Show the latest refusals, or forget them.",
                "SAVE",
                "    Write the users to the ACL file.",
                "SETUSER <name> [<rule> ...]",
                "    Apply rules to a user, who is created if need be.",
                "USERS",
                "    Name the users.",
                "WHOAMI",
                "    Name this connection's user.");
    }
}
