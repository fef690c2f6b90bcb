package io.redisha.engine.store;

import io.redisha.engine.bytes.Slice;

/** Fills an empty list from a snapshot. Each block is drafted on the heap and stored once, while elements are short. */
public final class ListBuilder {
    private final Lists lists;
    private final byte[] draft = new byte[ListBlock.MAX_ITEMS * ListItem.MAX_SIZE];
    private final Slice drafted = new Slice();
    private long record;
    private int draftBytes;
    private int draftItems;
    private boolean drafting;

    public ListBuilder(Lists lists) {
        this.lists = lists;
    }

    public void begin(long record) {
        this.record = record;
        draftBytes = 0;
        draftItems = 0;
        drafting = true;
    }

    public void add(Slice element) {
        if (drafting && ListItem.isShort(element)) {
            draftBytes = ListItem.draft(element, draft, draftBytes);
            if (++draftItems == ListBlock.MAX_ITEMS) {
                finish();
            }
        } else {
            finish();
            drafting = false;
            lists.addLast(record, element);
        }
    }

    public void finish() {
        if (draftItems > 0) {
            lists.addBlock(record, drafted.set(draft, 0, draftBytes), draftItems);
        }
        draftBytes = 0;
        draftItems = 0;
    }
}
