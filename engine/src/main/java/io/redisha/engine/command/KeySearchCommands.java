package io.redisha.engine.command;

import static io.redisha.engine.command.Flag.READONLY;

import io.redisha.engine.resp.RespWriter;
import io.redisha.engine.store.Handles;
import io.redisha.engine.store.Records;
import io.redisha.engine.store.Span;
import java.util.function.LongPredicate;

/** Commands that find keys without being given their names. */
final class KeySearchCommands {
    private static final int KEYS_IN_PAGE = 1024;
    private static final int RANDOM_TRIES = 100;

    private final Span view = new Span();

    private KeySearchCommands() {}

    static void register(CommandTable table) {
        KeySearchCommands search = new KeySearchCommands();
        table.family("keyspace")
                .add("scan", -2, search::scan, READONLY)
                .add("keys", 2, search::keys, READONLY)
                .also(Category.DANGEROUS)
                .add("randomkey", 1, search::randomkey, READONLY);
    }

    private void scan(Call call) {
        long cursor = Scans.cursor(call, 1);
        Scans.Options options = Scans.options(call, 2, true);
        Scans.Page page =
                Scans.page(call.db()::scan, cursor, options.count(), record -> isWanted(call, record, options));
        writeKeys(page.begin(call.reply(), 1), page.found());
    }

    private void keys(Call call) {
        Scans.Options options = new Scans.Options(KEYS_IN_PAGE, call.arg(1), null);
        LongPredicate wanted = record -> !call.keyspace().hasExpired(record) && matches(call, record, options);
        Handles found = collect(call, wanted, Integer.MAX_VALUE);
        writeKeys(call.reply().array(found.size()), found);
    }

    private void randomkey(Call call) {
        for (int i = 0; i < RANDOM_TRIES && call.db().size() > 0; i++) {
            long record = call.db().randomRecord();
            if (survives(call, record)) {
                call.reply().bulk(Records.key(record, view));
                return;
            }
        }
        // Nearly all keys have expired, and a replica may not delete them, so drawing on might never end.
        Handles live = collect(call, record -> !call.keyspace().hasExpired(record), 1);
        call.reply().bulkOrNil(live.size() == 0 ? null : Records.key(live.get(0), view));
    }

    /** Goes through the database until it ends or enough records are found. */
    private static Handles collect(Call call, LongPredicate wanted, int enough) {
        Handles found = new Handles();
        long cursor = 0;
        do {
            Scans.Page page = Scans.page(call.db()::scan, cursor, KEYS_IN_PAGE, wanted);
            for (int i = 0; i < page.found().size(); i++) {
                found.add(page.found().get(i));
            }
            cursor = page.cursor();
        } while (cursor != 0 && found.size() < enough);
        return found;
    }

    private boolean isWanted(Call call, long record, Scans.Options options) {
        return matches(call, record, options)
                && survives(call, record)
                && (options.type() == null
                        || options.type().is(Records.type(record).publicName()));
    }

    private boolean matches(Call call, long record, Scans.Options options) {
        return options.pattern() == null || options.matches(call.scratch().copyOf(Records.key(record, view)));
    }

    /** Applies the expiry rule, which may free the record. */
    private boolean survives(Call call, long record) {
        boolean expired = call.keyspace().hasExpired(record);
        if (expired) {
            call.db().delete(call.scratch().copyOf(Records.key(record, view)));
        }
        return !expired;
    }

    private void writeKeys(RespWriter reply, Handles records) {
        for (int i = 0; i < records.size(); i++) {
            reply.bulk(Records.key(records.get(i), view));
        }
    }
}
