/* How the entries of an action come, rank and go. */
#include "internal.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int folded(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : (unsigned char)letter;
}

/* As the host sorts names. */
static int name_compare(const char *a, const char *b) {
    if (a == b) return 0;
    for (; *a && folded(*a) == folded(*b); a++) b++;
    return folded(*a) - folded(*b);
}

static int layer_compare_holder(const void *item, const void *key) {
    const davit_scope_info *a = &((const layer *)item)->info, *b = &((const layer *)key)->info;
    int order = name_compare(a->holder, b->holder);
    return order ? order
                 : COMPARE(a->flags & DAVIT_SCOPE_EXPERIENCE, b->flags & DAVIT_SCOPE_EXPERIENCE);
}

/* Two have the same place only during a change, when one of them is about to go or to move. */
static int layer_compare(const void *item, const void *key) {
    const layer *a = item, *b = key;
    int order = layer_compare_holder(a, b);
    if (!order) order = COMPARE(a->info.listed, b->info.listed);
    return order ? order : COMPARE(a->scope.id, b->scope.id);
}

int entry_compare_row(const void *item, const void *key) {
    const entry *a = item, *b = key;
    int order = name_compare(a->table, b->table);
    return order ? order : name_compare(a->row, b->row);
}

int entry_compare_cell(const void *item, const void *key) {
    const entry *a = item, *b = key;
    int order = entry_compare_row(a, b);
    return order ? order : name_compare(a->cell, b->cell);
}

static int entry_compare(const void *item, const void *key) {
    const entry *a = item, *b = key;
    int order = entry_compare_cell(a, b);
    if (!order) order = COMPARE(a->op, b->op);
    if (!order) order = COMPARE(b->layer->priority, a->layer->priority);
    return order ? order : layer_compare(a->layer, b->layer);
}

/* Puts its entries in the trees, or takes them out. Either toggles its part of the revision. */
static void layer_show(layer *self, bool shows) {
    tables *all = self->tables;
    if (self->is_hidden != shows) return;
    self->is_hidden = !shows;
    for (entry *each = self->entries; each < self->entries + self->count; each++) {
        node **root = each->op == OP_ROW ? &all->rows : &all->patches;
        (shows ? tree_insert : tree_remove)(root, &each->node, entry_compare);
    }
    if (self->count)
        all->revision ^= scramble(scramble(scramble(self->scope.id) + self->info.listed) +
                                  (uintptr_t)self->info.holder);
}

static void layer_enter(layer *self) {
    tree_insert(&self->tables->layers, &self->node, layer_compare);
    layer_show(self, true);
}

static void layer_leave(layer *self) {
    layer_show(self, false);
    tree_remove(&self->tables->layers, &self->node, layer_compare);
}

static bool layer_is_leaving(const layer *self) {
    davit_scope_info now;
    return davit_scope_describe(self->scope, &now) == DAVIT_OK && (now.flags & DAVIT_SCOPE_LEAVING);
}

static void show_old_layer(void *item, void *shows) {
    if (*(bool *)shows || layer_is_leaving(item)) layer_show(item, *(bool *)shows);
}

/* Both versions of a feature are there during its reload, and what they add must not count twice.
 * So the new one's first layer hides all of the old one's, until they go or it does. */
static void show_old_version(layer *self, bool shows) {
    tree_visit(self->tables->layers, self, layer_compare_holder, show_old_layer, &shows);
}

static bool meets_old_version(const layer *self) {
    if (self->info.flags & (DAVIT_SCOPE_EXPERIENCE | DAVIT_SCOPE_LEAVING)) return false;
    const layer *other = tree_find(self->tables->layers, self, layer_compare_holder);
    return other && !other->is_hidden && layer_is_leaving(other);
}

static void layer_undo(void *data) {
    layer *self = data;
    bool was_hiding = self->has_hidden && !self->is_hidden;
    layer_leave(self);
    if (was_hiding) show_old_version(self, true);
}

/* Counts an action's entries and, unless `to` is NULL, writes them there. */
static size_t entries_list(const davit_action *action, layer *to) {
    const char *table =
        davit_name_text(action->scope, davit_values_find(action->params, "table")->as.name);
    size_t count = 0;
    for (operation op = OP_ROW; op < OP_COUNT; op++) {
        DAVIT_VALUE_EACH(row, davit_values_list(action->params, operation_keys[op])) {
            const davit_value *first = op == OP_ROW ? row : row->as.items;
            size_t values = op == OP_ROW ? 1 : row->count;
            for (size_t i = 0; to && i < values; i++)
                to->entries[count + i] = (entry){.layer = to,
                                                 .table = table,
                                                 .row = row->key,
                                                 .cell = op == OP_ROW ? "" : first[i].key,
                                                 .value = &first[i],
                                                 .op = op};
            count += values;
        }
    }
    return count;
}

davit_status layer_add(const davit_action *action) {
    size_t count = entries_list(action, NULL);
    layer *self = davit_memory_alloc(action->scope, sizeof *self + count * sizeof(entry), NULL);
    if (!self) return DAVIT_NO_MEMORY;
    self->tables = davit_world_state(action->scope);
    self->scope = action->scope;
    self->priority = (int32_t)davit_values_number(action->params, "priority", 0);
    self->is_hidden = true;
    self->count = entries_list(action, self);
    DAVIT_TRY(davit_scope_describe(action->scope, &self->info));

    self->has_hidden = meets_old_version(self);
    if (self->has_hidden) show_old_version(self, false);
    layer_enter(self);
    return davit_undo_add(action->scope, "rows", layer_undo, self, NULL);
}

void layers_rerank(davit_scope scope, void *self) {
    const tables *all = self;
    const layer before_all = {.info.holder = ""};
    (void)scope;
    for (layer *each = tree_after(all->layers, &before_all, layer_compare), *next; each;
         each = next) {
        davit_scope_info now;
        next = tree_after(all->layers, each, layer_compare);
        if (davit_scope_describe(each->scope, &now) != DAVIT_OK ||
            (now.holder == each->info.holder && now.listed == each->info.listed))
            continue;
        layer_leave(each);
        each->info = now;
        layer_enter(each);
    }
}
