/* Saves that are wrong, and have the right checksum. */
#include "saving.h"

#include "save/format.h"

#include <string.h>

static davit_status load_with_byte(struct saved saved, size_t at, uint8_t byte) {
    const uint8_t before = saved.bytes[at];
    struct checksum checksum = {0};
    saved.bytes[at] = byte;
    checksum_add(&checksum, saved.bytes + SAVE_BLOCK, saved.size - SAVE_BLOCK);
    little_endian_store(saved.bytes + HEADER_CHECKSUM, checksum_result(&checksum),
                        sizeof(uint64_t));
    const davit_status status = load(saved);
    saved.bytes[at] = before;
    return status;
}

/* Among the bytes are the sort of a parked feature's entry, and that of a table of two actors. */
CHANGE_TEST(one_with_a_second_world_or_anchor_is_refused_and_one_that_loads_can_be_saved) {
    bool has_met_anchors = false;
    manifest_write("flags", "");
    assert_ok(activate("flags"));
    assert_ok(activate("yard"));
    spawn("Cart");
    spawn("Cart");
    const struct saved saved = save();
    feature_remove("flags");
    restart(NULL);
    for (size_t at = SAVE_BLOCK; at < saved.size; at++) {
        if (!load_with_byte(saved, at, SAVED_WORLD)) assert_ok(load(save()));
        if (!load_with_byte(saved, at, TABLE_ANCHOR)) assert_ok(load(save()));
        has_met_anchors |= strstr(davit_error(fx.world), "several anchors") != NULL;
    }
    assert_that(has_met_anchors);
}
