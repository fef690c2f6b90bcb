package io.redisha.operator.plan;

import static io.redisha.operator.resources.Component.DATA;
import static io.redisha.operator.resources.Component.SENTINEL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redisha.operator.access.Delivery;
import io.redisha.operator.access.Keyring;
import io.redisha.operator.access.Unusable;
import io.redisha.operator.resources.InternalUser;
import io.redisha.operator.topology.PodState.Phase;
import java.net.URI;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RekeyingTest {
    private static final String OWN = "auth: {passwordSecret: {name: mine}}";

    @Test
    void aFormerPasswordWorksForTheOverlapAndNoLonger() throws NoSuchAlgorithmException {
        var access = new AccessScene(OWN).put("mine", Map.of("password", "old")).create();

        access.put("mine", Map.of("password", "new")).step();
        access.now = access.now.plus(Duration.ofHours(23));
        assertThat(access.step().user("default")).contains(hash("old"), hash("new"));
        assertThat(access.keyring.password()).isEqualTo("new");

        access.now = access.now.plus(Duration.ofHours(1));
        assertThat(access.step().user("default")).contains(hash("new")).doesNotContain(hash("old"));
    }

    @Test
    void aGeneratedPasswordChangesOnlyWithTheRotation() {
        var access = new AccessScene("{}").create();
        Keyring first = access.keyring;
        assertThat(access.step().keyring).isEqualTo(first);

        Keyring second = access.edit("auth: {rotation: june}").keyring;

        assertThat(second.password()).isNotEqualTo(first.password());
        assertThat(second.login()).isEqualTo(first.login());
        assertThat(access.step().keyring).isEqualTo(second);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void aPasswordWithALineEndingWorksWithAndWithoutIt(String ending) throws NoSuchAlgorithmException {
        var access = new AccessScene(OWN)
                .put("mine", Map.of("password", "a+b c/@" + ending))
                .create();

        assertThat(access.user("default")).contains(hash("a+b c/@"), hash("a+b c/@" + ending));
        String uri = access.keyring
                .connectionData(access.scene.situation().settings().names())
                .get("uri");
        assertThat(URI.create(uri).getUserInfo()).isEqualTo("default:a+b c/@");
    }

    @ParameterizedTest
    @ValueSource(strings = {OWN, "tls: {secretName: mine}", "source: {host: old, passwordSecret: {name: mine}}"})
    void aGroupDoesNotStartWithoutASecretThatItNeeds(String spec) {
        assertThatThrownBy(new AccessScene(spec)::create).hasMessage("Secret mine does not exist");
        assertThatThrownBy(new AccessScene(spec).put("mine", Map.of("password", "\n"))::create)
                .hasMessageStartingWith("In Secret mine,");
    }

    @Test
    void aSecretThatGoesMissingChangesNothing() {
        var access = new AccessScene(user("+get"))
                .put("mine", Map.of("password", "pw"))
                .create();
        Keyring before = access.keyring;

        access.secrets.remove("mine");

        assertThat(access.step().keyring).isEqualTo(before);
        assertThat(access.faults).extracting(Unusable::reason).containsOnly("SecretMissing");
    }

    @Test
    void rulesReachTheFileOnlyOnceANodeHasAcceptedThemAndHoldUpNoPassword() throws NoSuchAlgorithmException {
        var access = new AccessScene(user("+get")).put("mine", Map.of("password", "old"));
        access.trial = _ -> Optional.empty();
        assertThat(access.create().user("app")).isEmpty();

        access.trial = rules -> Optional.of(rules.contains("+gett") ? "unknown command" : "");
        access.step().put("mine", Map.of("password", "new")).edit(user("+gett"));

        assertThat(access.user("app")).contains("\"+get\"", hash("new")).doesNotContain("gett");
        assertThat(access.faults).extracting(Unusable::reason).containsExactly("UserRefused");
        assertThat(access.edit("{}").user("app")).isEmpty();
    }

    @Test
    void aCommandCannotBeAnotherKindOfRule() {
        var access = new AccessScene(user("nopass"))
                .put("mine", Map.of("password", "pw"))
                .create();

        assertThat(access.user("app")).isEmpty();
        assertThat(access.faults).extracting(Unusable::reason).containsExactly("UserRefused");
    }

    @Test
    void applicationsAreConfinedAndAPodHasNoPasswordButItsOwn() {
        var access = new AccessScene(user("+@all"))
                .put("mine", Map.of("password", "hunter2"))
                .create();
        Map<InternalUser, String> internal = access.keyring.internalPasswords();

        for (var component : List.of(DATA, SENTINEL)) {
            assertThat(access.lines(component))
                    .filteredOn(line -> line.matches("user (default|app) .*"))
                    .hasSize(2)
                    .allMatch(line -> line.endsWith(" confined"));
            assertThat(access.lines(component).toString())
                    .doesNotContain("hunter2", internal.get(InternalUser.OPERATOR))
                    .doesNotContain(internal.get(component == DATA ? InternalUser.SENTINEL : InternalUser.REPLICATION));
        }
    }

    @Property(seed = "1", tries = 100)
    void noPasswordAddsALineOrAWord(@ForAll @StringLength(max = 50) String text) {
        String spec = "{auth: {passwordSecret: {name: mine}}, source: {host: old, passwordSecret: {name: mine}}}";

        assertThat(wordCounts(new AccessScene(spec)
                        .put("mine", Map.of("password", text + "\"\nuser x on\\"))
                        .create()))
                .isEqualTo(wordCounts(new AccessScene(spec)
                        .put("mine", Map.of("password", "plain"))
                        .create()));
    }

    @Test
    void deliveryWaitsForEveryMemberThatAnswersOrIsReady() {
        var access = new AccessScene("{}").create();
        Scene scene = access.scene;
        scene.nodes.forEach(node -> node.digest = access.keyring.digest(DATA));
        assertThat(new Delivery(access.keyring, scene.topology()).awaited()).hasSize(3);

        scene.sentinels.forEach(sentinel -> sentinel.digest = access.keyring.digest(SENTINEL));
        scene.node(2).powerOff();
        assertThat(new Delivery(access.keyring, scene.topology()).isComplete()).isTrue();

        scene.node(2).phase = Phase.READY;
        assertThat(new Delivery(access.keyring, scene.topology()).isComplete()).isFalse();
    }

    private static List<Integer> wordCounts(AccessScene access) {
        return access.lines(DATA).stream()
                .map(line -> line.replaceAll("\"[^\"]*\"", "word").split(" ").length)
                .toList();
    }

    private static String user(String command) {
        return "auth: {passwordSecret: {name: mine}, users: [{name: app, passwordSecret: {name: mine, key: password}, commands: ['%s']}]}"
                .formatted(command);
    }

    private static String hash(String password) throws NoSuchAlgorithmException {
        return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(password.getBytes(UTF_8)));
    }
}
