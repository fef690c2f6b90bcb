package io.redisha.engine.store;

import static io.redisha.engine.store.CollectionFixture.text;
import static io.redisha.engine.store.ListEnd.LEFT;
import static io.redisha.engine.store.ListEnd.RIGHT;
import static org.assertj.core.api.Assertions.assertThat;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ListsTest {
    @AutoClose
    private final CollectionFixture fixture = new CollectionFixture(ValueType.LIST);

    private final Lists lists = fixture.keyspace.lists();
    private final long list = fixture.create();
    private final List<String> model = new ArrayList<>();

    @ParameterizedTest
    @CsvSource({"1, 2, 0, 3", "2, 150, 0, 40", "3, 700, 0, 2", "4, 400, 250, 257", "5, 300, 254, 254", "6, 20, 0, 40000"
    })
    void behavesAsAList(int seed, int usualSize, int shortest, int longest) {
        Random random = new Random(seed);
        List<String> elements = random.ints(6, shortest, longest + 1)
                .mapToObj(length -> Character.toString('a' + random.nextInt(26)).repeat(length))
                .toList();
        for (int step = 0; step < 2500; step++) {
            String element = elements.get(random.nextInt(elements.size()));
            if (model.isEmpty() || random.nextInt(2 * usualSize) > model.size()) {
                push(anyEnd(random), element);
            } else {
                change(random, element);
            }
            assertThat(lists.size(list)).isEqualTo(model.size());
            assertReadsFrom(anyEnd(random), random.nextInt(model.size() + 1), step % 50 == 0 ? model.size() : 2);
        }

        assertThat(elementsOf(list)).isEqualTo(model);
        assertThat(elementsOf(fixture.copyOf(list))).isEqualTo(model);
    }

    @ParameterizedTest
    @EnumSource
    void removingEmptiesWholeBlocksAndKeepsIndexesRight(ListEnd from) {
        for (int i = 0; i < 1500; i++) {
            push(RIGHT, i / 300 % 2 == 1 ? "gone" : "kept" + i);
        }

        remove(from, "gone", 450);

        for (int skipped = 0; skipped <= model.size(); skipped++) {
            assertReadsFrom(LEFT, skipped, 2);
            assertReadsFrom(RIGHT, skipped, 2);
        }
    }

    @Test
    void insertsAtEveryPlaceAroundFullBlocks() {
        for (int i = 0; i < 256; i++) {
            push(RIGHT, "e" + i);
        }
        for (int index : new int[] {0, 63, 64, 65, 127, 128, 129, 192, 255, 256}) {
            long copy = fixture.copyOf(list);
            List<String> expected = new ArrayList<>(model);
            expected.add(index, "new");

            lists.insert(copy, index, Slice.of("new"));

            assertThat(elementsOf(copy)).isEqualTo(expected);
            assertThat(text(lists.read(copy, LEFT, index).next())).isEqualTo("new");
        }
    }

    @Test
    void aLongListCostsLittleMoreThanItsBytesAndGivesThemBack() {
        for (int i = 0; i < 10_000; i++) {
            lists.push(list, LEFT, Slice.of("%020d".formatted(i)));
        }
        assertThat(fixture.usedBytes()).isLessThan(10_000 * 25);

        lists.drop(list, RIGHT, 9_999);

        assertThat(fixture.usedBytes()).isLessThan(300);
    }

    @Test
    void forEachLeavesTheCursorOfARunningCommandAlone() {
        List.of("a", "b", "c").forEach(element -> push(RIGHT, element));
        ListCursor cursor = lists.read(list, LEFT, 0);
        Bytes held = cursor.next();

        assertThat(elementsOf(list)).hasSize(3);

        assertThat(text(held)).isEqualTo("a");
        assertThat(text(cursor.next())).isEqualTo("b");
    }

    private void change(Random random, String element) {
        ListEnd end = anyEnd(random);
        int index = random.nextInt(model.size());
        switch (random.nextInt(7)) {
            case 0 -> {
                int count = Math.min(model.size(), 1 + random.nextInt(random.nextInt(60) == 0 ? 300 : 2));
                lists.drop(list, end, count);
                seenFrom(end).subList(0, count).clear();
            }
            case 1 -> remove(end, element, random.nextInt(60) == 0 ? Integer.MAX_VALUE : 1 + random.nextInt(3));
            case 2, 3 -> {
                lists.set(list, index, Slice.of(element));
                model.set(index, element);
            }
            case 4, 5 -> {
                int place = index + random.nextInt(2);
                lists.insert(list, place, Slice.of(element));
                model.add(place, element);
            }
            default -> {
                ListEnd to = anyEnd(random);
                lists.move(list, end, list, to);
                String moved = seenFrom(end).removeFirst();
                seenFrom(to).addFirst(moved);
            }
        }
    }

    private void push(ListEnd end, String element) {
        lists.push(list, end, Slice.of(element));
        seenFrom(end).addFirst(element);
    }

    private void remove(ListEnd from, String element, int limit) {
        int removed = 0;
        while (removed < limit && seenFrom(from).remove(element)) {
            removed++;
        }
        assertThat(lists.remove(list, from, Slice.of(element), limit)).isEqualTo(removed);
    }

    private void assertReadsFrom(ListEnd from, int skipped, int most) {
        ListCursor cursor = lists.read(list, from, skipped);
        for (String expected : seenFrom(from).subList(skipped, Math.min(model.size(), skipped + most))) {
            assertThat(text(cursor.next())).isEqualTo(expected);
        }
    }

    private List<String> seenFrom(ListEnd end) {
        return end == LEFT ? model : model.reversed();
    }

    private List<String> elementsOf(long record) {
        List<String> elements = new ArrayList<>();
        lists.forEach(record, element -> elements.add(text(element)));
        return elements;
    }

    private static ListEnd anyEnd(Random random) {
        return random.nextBoolean() ? LEFT : RIGHT;
    }
}
