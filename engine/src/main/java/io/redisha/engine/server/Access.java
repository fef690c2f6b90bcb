package io.redisha.engine.server;

import io.redisha.engine.acl.Denial;
import io.redisha.engine.acl.DenialLog;
import io.redisha.engine.acl.Profile;
import io.redisha.engine.acl.RuleException;
import io.redisha.engine.acl.User;
import io.redisha.engine.acl.UserFile;
import io.redisha.engine.acl.Users;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.Command;
import io.redisha.engine.command.CommandException;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.Flag;
import io.redisha.engine.config.AccessSettings;
import io.redisha.engine.config.ConfigException;
import io.redisha.engine.config.Configuration;
import io.redisha.engine.config.Directive;
import io.redisha.engine.config.Settings;
import io.redisha.engine.resp.Request;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides who may run what, and keeps the connections in step with the users. */
final class Access implements Feature {
    static final String NO_AUTH = "NOAUTH Authentication required.";

    private static final CommandException WRONG_PASSWORD =
            new CommandException("WRONGPASS invalid username-password pair or user is disabled.");

    final Users users;
    final DenialLog log = new DenialLog();
    private final Server server;
    private final Settings settings;

    Access(Server server, Configuration configuration) {
        this.server = server;
        settings = configuration.settings();
        users = new Users(server.commands, settings.access::allowsAllChannelsByDefault);
        followSettings();
        settings.onChange(this::followSettings);
    }

    private void followSettings() {
        users.requirePassword(settings.password.get());
        log.trimTo(settings.access.maxLogEntries.get());
    }

    /**
     * Call it once the command table is complete.
     *
     * @throws ConfigException if the users cannot be read
     */
    void start() {
        AccessSettings access = settings.access;
        UserFile file = file();
        if (file != null && !access.users().isEmpty()) {
            throw access.users().getFirst().refuse("define users either here or in aclfile, but not in both");
        }
        try {
            if (file != null) {
                file.loadInto(users);
            } else {
                users.replaceAll(definitions(access.users()));
            }
        } catch (RuleException e) {
            throw new ConfigException(String.valueOf(e.getMessage()));
        }
    }

    /** @throws ConfigException if a line is wrong, and has then changed nothing */
    void redeclare(List<Directive> before, List<Directive> after) {
        try {
            users.redeclare(definitions(before), definitions(after));
        } catch (RuleException e) {
            throw new ConfigException(String.valueOf(e.getMessage()));
        }
        onUsersChanged(null);
    }

    private static List<Users.Definition> definitions(List<Directive> lines) {
        return lines.stream()
                .map(line -> new Users.Definition(
                        line.origin(), line.arguments().stream().map(Slice::of).toList()))
                .toList();
    }

    @Nullable
    UserFile file() {
        String name = settings.access.file.get();
        return name.isEmpty()
                ? null
                : new UserFile(Path.of(settings.directory.get()).resolve(name));
    }

    /** The words of the {@code user} lines of a rewritten config file, without what {@code requirepass} says. */
    List<List<String>> configLines() {
        return users.all().stream()
                .filter(user -> file() == null && !(user.equals(users.defaultUser()) && users.hasPlainDefault()))
                .map(user -> List.of(user.profile().describe().split(" ")))
                .toList();
    }

    @Override
    public void register(CommandTable table) {
        new AclCommands(server, this).register(table);
    }

    @Override
    public void describe(Info info) {
        info.add("stats", writer -> {
            for (Denial.Reason reason : Denial.Reason.values()) {
                writer.field(reason.infoField, log.countOf(reason));
            }
        });
    }

    @Override
    public void resetStatistics() {
        log.resetCounts();
    }

    @Override
    public void onReset(Client client) {
        client.login.reset(users.defaultUser());
    }

    /** The login of a client that has just connected. */
    Login newLogin() {
        return new Login(users.defaultUser());
    }

    /** The login of the link from a master. */
    void grantEverything(Client client) {
        client.login.becomeMaster();
    }

    /** Whether a client needs no password. */
    boolean isOpenToAll() {
        return users.defaultUser().profile().isOpen();
    }

    boolean isAuthenticated(Client client) {
        return client.login.isAuthenticated() || isOpenToAll();
    }

    boolean hasUser(String name) {
        return users.find(name) != null;
    }

    void authenticate(Client client, String name, Slice password) {
        User user = users.authenticate(name, password);
        if (user == null) {
            record(client, new Denial(Denial.Reason.AUTH, name, client.call.arg(0)));
            throw WRONG_PASSWORD;
        }
        client.login.become(user, password);
    }

    /** The error for a request that the client may not make. A script has the rights of its caller. */
    @Nullable
    String refusal(Client client, Command command, Request request) {
        return client.principal().login.isExempt() ? null : examine(client, command, request);
    }

    private @Nullable String examine(Client client, Command command, Request request) {
        if (!isAuthenticated(client.principal())) {
            return command.has(Flag.NO_AUTH) ? null : NO_AUTH;
        }
        Denial denial = denial(client, command, request);
        if (denial == null) {
            return null;
        }
        record(client, denial);
        return (client.isScript() ? "ERR ACL failure in script: " : "NOPERM ") + denial.message();
    }

    /** Asked again for each queued command when {@code EXEC} runs it. */
    @Nullable
    String refusalAtExec(Client client, Command command, Request request) {
        Denial denial = denial(client, command, request);
        if (denial == null) {
            return null;
        }
        record(client, denial);
        return "NOPERM " + denial.messageAtExec();
    }

    /** As {@link #refusal}, but nothing is logged. */
    boolean allows(Client client, Command command, Request request) {
        return denial(client, command, request) == null;
    }

    private static @Nullable Denial denial(Client client, Command command, Request request) {
        Login login = client.principal().login;
        return login.isExempt() ? null : login.user().profile().check(command, request);
    }

    /** Whether the command that the client is running may read keys that it does not name. */
    boolean mayReadAllKeys(Client client) {
        Login login = client.principal().login;
        if (login.isExempt()) {
            return true;
        }
        Request request = client.call.request();
        Command command = server.commands.find(request);
        return command != null && login.user().profile().mayReadAllKeysIn(command, request);
    }

    private void record(Client client, Denial denial) {
        boolean inTransaction = client.transaction.isOpen() || client.transaction.isExecuting();
        String context = client.isScript() ? "lua" : inTransaction ? "multi" : "toplevel";
        log.add(denial, context, ClientReport.of(server, client.principal()).strip(), server.loop.unixMillis());
        log.trimTo(settings.access.maxLogEntries.get());
    }

    /** Closes the connections whose user has gone or may no longer hear what they are subscribed to. */
    void onUsersChanged(@Nullable Client caller) {
        for (Client client : server.clients.all()) {
            client.login.refresh();
            User user = client.login.user();
            if (user.equals(users.find(user.name())) && mayKeepSubscriptions(client, user.profile())) {
                continue;
            }
            if (caller != null && client.id == caller.id) {
                client.closeAfterReply();
            } else {
                client.close();
            }
        }
    }

    private static boolean mayKeepSubscriptions(Client client, Profile profile) {
        return client.subscriptions.isEmpty()
                || Stream.of(Subscriptions.Kind.values())
                        .allMatch(kind -> client.subscriptions.of(kind).stream()
                                .allMatch(channel -> profile.mayListenTo(channel, kind == Subscriptions.Kind.PATTERN)));
    }
}
