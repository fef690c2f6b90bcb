package io.redisha.engine.store;

import static io.redisha.engine.store.CollectionFixture.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Slice;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HashesTest {
    @AutoClose
    private final CollectionFixture fixture = new CollectionFixture(ValueType.HASH);

    private final Hashes hashes = fixture.keyspace.hashes();
    private final long hash = fixture.create();

    @ParameterizedTest
    @CsvSource({
        "5, 3, listpack",
        "128, 64, listpack",
        "20, 70, hashtable",
        "300, 8, hashtable",
        "40, 30000, hashtable",
        "4000, 4, hashtable"
    })
    void behavesAsAMap(int fields, int longestValue, String encoding) {
        Random random = new Random(fields);
        Map<String, String> model = new LinkedHashMap<>();
        for (int step = 0; step < 1000 + 2 * fields; step++) {
            int number = random.nextInt(fields);
            String field = number == 0 ? "" : "f" + number;
            Slice name = Slice.of(field);
            String value = Character.toString('a' + step % 26).repeat(random.nextInt(longestValue + 1));
            Bytes stored = hashes.get(hash, name);
            assertThat(stored == null ? null : text(stored)).isEqualTo(model.get(field));
            switch (random.nextInt(5)) {
                case 0 -> assertThat(hashes.remove(hash, name)).isEqualTo(model.remove(field) != null);
                case 1 -> {
                    hashes.putAt(hash, hashes.find(hash, name), name, Slice.of(value));
                    model.put(field, value);
                }
                default ->
                    assertThat(hashes.put(hash, name, Slice.of(value))).isEqualTo(model.put(field, value) == null);
            }
            assertThat(hashes.size(hash)).isEqualTo(model.size());
        }

        assertThat(hashes.encoding(hash)).isEqualTo(encoding);
        assertThat(contentOf(hash)).isEqualTo(model);
        assertThat(contentOf(fixture.copyOf(hash))).isEqualTo(model);
        Map<String, String> scanned = new HashMap<>();
        hashes.visit(
                hash, entry -> scanned.put(text(hashes.name(hash, entry)), text(hashes.value(hash, entry))) == null);
        assertThat(scanned).isEqualTo(model);
        if (encoding.equals("listpack")) {
            assertThat(contentOf(hash).keySet()).containsExactlyElementsOf(model.keySet());
        }
    }

    @Test
    void staysPackedUpTo128FieldsOf64Bytes() {
        for (int i = 0; i < 128; i++) {
            hashes.put(hash, Slice.of("%064d".formatted(i)), Slice.of("v".repeat(64)));
        }
        assertThat(hashes.encoding(hash)).isEqualTo("listpack");

        hashes.put(hash, Slice.of("one more"), Slice.of("v"));

        assertThat(hashes.encoding(hash)).isEqualTo("hashtable");
        assertThat(contentOf(hash)).hasSize(129);
    }

    @Test
    void forEachLeavesTheViewsOfARunningCommandAlone() {
        hashes.put(hash, Slice.of("field"), Slice.of("value"));
        hashes.put(hash, Slice.of("other"), Slice.of("thing"));
        Bytes name = hashes.name(hash, hashes.find(hash, Slice.of("field")));
        Bytes value = Objects.requireNonNull(hashes.get(hash, Slice.of("field")));

        assertThat(contentOf(hash)).hasSize(2);

        assertThat(List.of(text(name), text(value))).containsExactly("field", "value");
    }

    private Map<String, String> contentOf(long record) {
        Map<String, String> content = new LinkedHashMap<>();
        hashes.forEach(
                record,
                (field, value) ->
                        assertThat(content.put(text(field), text(value))).isNull());
        return content;
    }
}
