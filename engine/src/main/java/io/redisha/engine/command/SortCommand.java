package io.redisha.engine.command;

import static io.redisha.engine.command.Flag.DENY_OOM;
import static io.redisha.engine.command.Flag.READONLY;
import static io.redisha.engine.command.Flag.WRITE;
import static io.redisha.engine.store.ValueType.SORTED_SET;

import io.redisha.engine.bytes.Bytes;
import io.redisha.engine.bytes.Doubles;
import io.redisha.engine.bytes.Slice;
import io.redisha.engine.store.ListCursor;
import io.redisha.engine.store.ListEnd;
import io.redisha.engine.store.Lists;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.ScoreCursor;
import io.redisha.engine.store.ValueType;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** {@code SORT} and {@code SORT_RO}. Text is ordered by its bytes, whatever the locale. */
final class SortCommand {
    private static final KeyEvent SORTSTORE = new KeyEvent(KeyEvent.Kind.LIST, "sortstore");
    private static final CommandException NOT_A_NUMBER =
            CommandException.error("One or more scores can't be converted into double");

    /** Below the weight of any text. */
    private static final long MISSING = -1;

    private final SortBuffer elements = new SortBuffer();

    /** What {@code BY} gives for each element, when it is compared as text. */
    private final SortBuffer texts = new SortBuffer();

    private final Scores scores = new Scores();

    private SortCommand() {}

    static void register(CommandTable table) {
        SortCommand sort = new SortCommand();
        table.family("list")
                .add("sort", -2, call -> sort.run(call, true), OptionKeys.SORT, WRITE, DENY_OOM)
                .also(Category.SET, Category.SORTEDSET, Category.DANGEROUS)
                .add("sort_ro", -2, call -> sort.run(call, false), OptionKeys.SORT_RO, READONLY)
                .also(Category.SET, Category.SORTEDSET, Category.DANGEROUS);
    }

    private void run(Call call, boolean mayStore) {
        SortOptions options = new SortOptions(call, mayStore);
        try {
            IndexRange range = select(call, options, call.db().find(call.arg(1)));
            if (options.destination == null) {
                call.reply().array(range.count() * Math.max(1, options.gets.size()));
                emit(call, options, range, call.reply()::bulkOrNil);
            } else {
                store(call, options, range, options.destination);
            }
        } finally {
            elements.clear();
            texts.clear();
        }
    }

    /** Fills the buffer, and returns the positions in it that make up the result. */
    private IndexRange select(Call call, SortOptions options, long record) {
        if (record == Records.NONE) {
            return options.range(0);
        }
        ValueType type = Records.type(record);
        if (type != ValueType.LIST && type != ValueType.SET && type != SORTED_SET) {
            throw CommandException.WRONG_TYPE;
        }
        long size = call.keyspace().sizeOf(record);
        IndexRange range = options.range(size);
        if (options.unsorted && type != ValueType.SET) {
            collect(call, record, range, options.descending);
            return new IndexRange(0, range.count());
        }
        collect(call, record, new IndexRange(0, size), false);
        int wanted = (int) (range.first() + range.count());
        if (!options.unsorted) {
            sort(call, options, wanted, type == ValueType.LIST);
        } else if (options.destination != null || call.caller().isScript()) {
            // A set's own order differs from node to node, so neither a stored list nor a script may depend on it.
            options.by = null;
            options.alphabetic = true;
            sort(call, options, wanted, false);
        }
        return range;
    }

    private void collect(Call call, long record, IndexRange range, boolean reversed) {
        if (Records.hasType(record, ValueType.SET)) {
            call.keyspace().sets().forEach(record, elements::add);
        } else if (Records.hasType(record, ValueType.LIST)) {
            ListCursor list =
                    call.keyspace().lists().read(record, reversed ? ListEnd.RIGHT : ListEnd.LEFT, range.first());
            for (long i = 0; i < range.count(); i++) {
                elements.add(list.next());
            }
        } else {
            long first = reversed ? call.keyspace().sizeOf(record) - range.first() - range.count() : range.first();
            ScoreCursor members = scores.walk(call, record, first, range.count(), reversed);
            while (members.next()) {
                elements.add(members.member());
            }
        }
    }

    private void sort(Call call, SortOptions options, int wanted, boolean isList) {
        for (int item = 0; item < elements.size(); item++) {
            long weight = weigh(call, options, elements.get(item));
            elements.weigh(item, options.descending ? ~weight : weight);
        }
        boolean byTexts = options.alphabetic && options.by != null;
        boolean keepsOrderOfTies = byTexts && isList;
        elements.sort(wanted, (a, b) -> {
            int order = byTexts ? texts.compare(a, b) : 0;
            if (order == 0 && !keepsOrderOfTies) {
                order = elements.compare(a, b);
            }
            return options.descending ? -order : order;
        });
    }

    private long weigh(Call call, SortOptions options, Slice element) {
        if (options.by == null) {
            return options.alphabetic ? SortBuffer.weightOf(element) : SortBuffer.weightOf(number(element));
        }
        Bytes value = options.by.lookUp(call, element);
        if (options.alphabetic) {
            Slice text = texts.get(texts.add(value == null ? Strings.EMPTY : value));
            return value == null ? MISSING : SortBuffer.weightOf(text);
        }
        return SortBuffer.weightOf(value == null ? 0 : number(call.scratch().copyOf(value)));
    }

    private static double number(Slice text) {
        try {
            double value = Doubles.parseLeniently(text, 0);
            // Only these two can be the result of a number that is out of range.
            if ((value == 0 || Double.isInfinite(value)) && isPlain(text)) {
                return Doubles.parse(text);
            }
            return value;
        } catch (NumberFormatException e) {
            throw NOT_A_NUMBER;
        }
    }

    /** Whether the text makes no use of what only the lenient parser takes. */
    private static boolean isPlain(Slice text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.byteAt(i) <= ' ') {
                return false;
            }
        }
        return text.length() > 0;
    }

    private void emit(Call call, SortOptions options, IndexRange range, Consumer<@Nullable Bytes> out) {
        for (int i = 0; i < range.count(); i++) {
            Slice element = elements.get(elements.itemAt((int) range.first() + i));
            if (options.gets.isEmpty()) {
                out.accept(element);
            }
            for (int get = 0; get < options.gets.size(); get++) {
                out.accept(options.gets.get(get).lookUp(call, element));
            }
        }
    }

    private void store(Call call, SortOptions options, IndexRange range, Slice key) {
        Lists lists = call.keyspace().lists();
        LongConsumer filler = target ->
                emit(call, options, range, value -> lists.addLast(target, value == null ? Strings.EMPTY : value));
        long result = call.keyspace().buildDetached(key, ValueType.LIST, filler);
        boolean changed = StoredResults.store(call, key, result, SORTSTORE);
        // Redis may be our replica. It leaves the order of equal texts to chance, and after any number out of range
        // its SORT refuses good ones.
        if (range.count() > 0) {
            ListCursor list = lists.read(result, ListEnd.LEFT, 0);
            StoredResults.replicate(call, key, "RPUSH", lists.size(result), 1, out -> out.bulk(list.next()));
        } else if (changed) {
            call.replicateAs("DEL", 1).bulk(key);
        }
    }
}
