package io.redisha.engine.acl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.bytes.Slice;
import io.redisha.engine.command.CommandTable;
import io.redisha.engine.command.DataCommands;
import io.redisha.engine.command.Flag;
import io.redisha.engine.command.Keys;
import io.redisha.engine.config.Settings;
import io.redisha.engine.fuzz.Target;
import io.redisha.engine.resp.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Users that load have the same rules, and the same rights, after they have been saved and loaded again. */
public final class UserFileFuzzer implements Target {
    private static final List<String> REQUESTS =
            List.of("get key", "set key value", "copy a b", "select 1", "object encoding key", "publish news text");

    private final CommandTable table = new CommandTable();
    private final UserFile file;

    public UserFileFuzzer(Path folder) {
        file = new UserFile(folder.resolve("users.acl"));
        DataCommands.register(table, new Settings().types);
        table.family("pubsub").add("publish", 3, _ -> {}, Flag.PUBSUB);
        table.family("keyspace").add("object|encoding", 3, _ -> {}, Keys.FIRST);
    }

    @Override
    public List<byte[]> seeds() throws IOException {
        Users users = newUsers();
        users.set(Slice.of("reader"), words("on >secret %R~k* &news +@read -get +select|1 (~a %W~b +copy)"));
        users.set(Slice.of("other"), words("off nopass confined allkeys allchannels +@all -object|encoding"));
        file.save(users);
        return List.of(
                Files.readAllBytes(file.path()),
                "\ufeff# A comment\r\n\r\nUSER a >b <b reset resetkeys clearselectors nocommands\r\n".getBytes(UTF_8));
    }

    @Override
    public Collection<String> words() {
        return List.of("+get", "-set", "+object", "-@write", "+@keyspace", "%RW~*", "+get|key", "resetpass");
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        Files.write(file.path(), input);
        Users users = newUsers();
        try {
            file.loadInto(users);
        } catch (RuleException e) {
            assertThat(e).hasMessageStartingWith(file.path() + ", line ");
            assertThat(rights(users)).isEqualTo(rights(newUsers()));
            return false;
        }
        file.save(users);
        Users again = newUsers();
        file.loadInto(again);
        assertThat(rights(again)).isEqualTo(rights(users));
        return true;
    }

    private Users newUsers() {
        return new Users(table, () -> false);
    }

    private List<String> rights(Users users) {
        List<String> rights = new ArrayList<>();
        for (User user : users.all()) {
            rights.add(user.profile().describe());
            for (String line : REQUESTS) {
                Request request = new Request();
                request.begin();
                words(line).forEach(word -> request.add(word.array(), 0, word.length()));
                rights.add(line + ": " + user.profile().check(table.find(request), request));
            }
        }
        return rights;
    }

    private static List<Slice> words(String line) {
        return Stream.of(line.split(" ")).map(Slice::of).toList();
    }
}
