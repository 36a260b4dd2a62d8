#include "world/component/modifier.h"

#include "base/error.h"
#include "base/tree.h"

#include <math.h>

static const struct field as_setting = {.kind = DAVIT_KIND_F64};

static const struct kind *kind_for(const struct field *field) {
    return &kinds[field ? field->kind : as_setting.kind];
}

davit_status override_operand(struct base *base, const struct field *field, davit_override_op op,
                              const davit_value *given, union operand *operand) {
    const struct kind *row = kind_for(field);
    davit_value value;
    if ((unsigned)op > DAVIT_OVERRIDE_MULTIPLY)
        return fail(base, DAVIT_INVALID, "there is no override operation %u", (unsigned)op);
    if (op == DAVIT_OVERRIDE_SET ||
        (row->parts > 1 && (op == DAVIT_OVERRIDE_ADD || kind_is_vector(given->kind))))
        return field_store(base, field ? field : &as_setting, given, CONVERT_GIVEN, operand->raw);
    if (!row->load)
        return fail(base, DAVIT_WRONG_TYPE,
                    "a field of kind %s can be set, but not added to or multiplied", row->name);
    if (given->kind != DAVIT_KIND_F64) TRY(value_convert(base, given, DAVIT_KIND_F64, &value));
    double number = given->kind == DAVIT_KIND_F64 ? given->as.f64 : value.as.f64;
    if (!isfinite(number))
        return fail(base, DAVIT_OUT_OF_RANGE, "an override needs a finite number");
    *operand = (union operand){.raw = {0, 0}};
    if (row->parts > 1) {
        for (uint32_t part = 0; part < row->parts; part++) row->store(operand, part, number);
        return DAVIT_OK;
    }
    operand->number = number;
    if (kind_is_wide(kind_of(given->kind)) && kind_is_wide(row))
        operand->excess = (int64_t)(wide_load(kind_of(given->kind), given->as.raw) - (wide)number);
    return DAVIT_OK;
}

/* The overrides of one field or setting, once there have been too many to go over at each change.
 */
struct pile {
    uint64_t base[2];
    uint32_t count;
    uint64_t serial; /* of its newest set */
    struct tree *by_op[DAVIT_OVERRIDE_MULTIPLY + 1];
};

/* All the adds, or all the multipliers, that have one operand. */
struct term {
    struct tree node;
    uint32_t count;
    struct total one, all; /* of one of them; of all of them, and those below */
};

struct set {
    struct contender contender; /* by serial */
    const struct override *override;
};

static double operand_part(const struct kind *kind, const union operand *operand, uint32_t part) {
    return kind->parts > 1 ? kind->load(operand, part) : operand->number;
}

davit_value override_number(const struct override *override) {
    const union operand *operand = &override->operand;
    if (!operand->excess) return davit_value_f64(NULL, operand->number);
    wide whole = (wide)operand->number + operand->excess;
    return whole < 0 ? davit_value_i64(NULL, (int64_t)whole)
                     : davit_value_u64(NULL, (uint64_t)whole);
}

static struct total total_for(const struct override *override) {
    const struct kind *kind = kind_for(override->field);
    double parts[KIND_PARTS_LIMIT] = {0};
    for (uint32_t part = 0; part < kind->parts; part++)
        parts[part] = operand_part(kind, &override->operand, part);
    return total_of(kind, override->op == DAVIT_OVERRIDE_MULTIPLY, parts, override->operand.excess);
}

int override_compare_ranks(const struct override *a, const struct override *b) {
    const struct scope *first = a->entry.scope;
    const struct scope *second = b->entry.scope;
    return rank_compare(first->origin->world->base,
                        (struct rank){first->specificity, a->priority, first->origin},
                        (struct rank){second->specificity, b->priority, second->origin});
}

static bool set_beats(const void *first, const void *second) {
    const struct set *a = first;
    const struct set *b = second;
    int order = override_compare_ranks(a->override, b->override);
    return order ? order < 0 : a->contender.node.key[0] < b->contender.node.key[0];
}

static void choose_set(struct tree *node) {
    contender_choose(node, set_beats);
}

static void sum_terms(struct tree *node) {
    struct term *term = (struct term *)node;
    term->all = term->count == 1 ? term->one : total_repeat(term->one, term->count);
    for (int side = 0; side < 2; side++) {
        if (node->below[side]) total_add(&term->all, &((struct term *)node->below[side])->all);
    }
}

/* In the order of memcmp(). */
static uint64_t ordered(const uint64_t *word) {
    uint64_t key = 0;
    for (size_t i = 0; i < sizeof key; i++) key = key << 8 | ((const uint8_t *)word)[i];
    return key;
}

static struct tree *pile_set(struct base *base, struct pile *pile,
                             const struct override *override) {
    struct set *set = mem_alloc(base, sizeof *set);
    if (!set) return NULL;
    *set = (struct set){{.node.key = {++pile->serial}, .item = set}, override};
    struct tree **root = &pile->by_op[DAVIT_OVERRIDE_SET];
    *root = tree_insert(*root, &set->contender.node, choose_set);
    return &set->contender.node;
}

static struct tree *pile_term(struct base *base, struct pile *pile,
                              const struct override *override) {
    struct tree **root = &pile->by_op[override->op];
    const uint64_t key[2] = {ordered(&override->operand.raw[0]),
                             ordered(&override->operand.raw[1])};
    struct term *term = (struct term *)tree_find(*root, key);
    if (term) {
        term->count++;
        tree_update(*root, &term->node, sum_terms);
        return &term->node;
    }
    term = mem_alloc(base, sizeof *term);
    if (!term) return NULL;
    *term = (struct term){.node.key = {key[0], key[1]}, .count = 1, .one = total_for(override)};
    *root = tree_insert(*root, &term->node, sum_terms);
    return &term->node;
}

static davit_status pile_add(struct base *base, struct pile *pile, struct override *override) {
    struct tree *node = override->op == DAVIT_OVERRIDE_SET ? pile_set(base, pile, override)
                                                           : pile_term(base, pile, override);
    if (!node) return DAVIT_NO_MEMORY;
    override->is_piled = true;
    override->pile = pile;
    override->node = node;
    pile->count++;
    return DAVIT_OK;
}

void modifier_leave(struct base *base, struct override *override) {
    struct pile *pile = override->pile;
    struct tree *node = override->node;
    struct tree **root = &pile->by_op[override->op];
    bool is_set = override->op == DAVIT_OVERRIDE_SET;
    if (is_set || --((struct term *)node)->count == 0) {
        *root = tree_remove(*root, node, is_set ? choose_set : sum_terms);
        mem_free(base, node);
    } else {
        tree_update(*root, node, sum_terms);
    }
    override->is_piled = false;
    memcpy(override->base, pile->base, sizeof pile->base);
    if (--pile->count == 0) mem_free(base, pile);
}

void modifier_rerank(const struct override *override) {
    if (override->is_piled && override->op == DAVIT_OVERRIDE_SET)
        tree_update(override->pile->by_op[DAVIT_OVERRIDE_SET], override->node, choose_set);
}

uint64_t *modifier_pile_base(const struct override *override) {
    return override->pile->base;
}

static uint64_t override_key(const struct entry *entry, uint32_t n) {
    const struct override *override = (const struct override *)entry;
    if (n == 0) return (uintptr_t) override->field + 1;
    return n > 1 ? 0 : override->slot ? (uintptr_t) override->subject : (uintptr_t)entry->scope;
}

/* Those on one field, oldest first: all of them, unless the first is piled. */
struct few {
    struct override *items[SHORT_LIST + 1];
    uint32_t count;
};

static void gather(const struct ledger *ledger, const struct link *list, const struct field *field,
                   struct few *few) {
    few->count = 0;
    OVERRIDES_EACH(ledger, override, list, field) {
        few->items[few->count++] = override;
        if (override->is_piled) return;
    }
}

static davit_status join(struct ledger *ledger, const struct link *list,
                         struct override *override) {
    struct few few;
    gather(ledger, list, override->field, &few);
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it is one of them itself. */
    if (few.items[0]->is_piled) return pile_add(ledger->base, few.items[0]->pile, override);
    if (few.count <= SHORT_LIST) return DAVIT_OK;
    struct pile *pile = mem_alloc(ledger->base, sizeof *pile);
    if (!pile) return DAVIT_NO_MEMORY;
    memcpy(pile->base, override->base, sizeof pile->base);
    uint32_t piled = 0;
    while (piled < few.count && !pile_add(ledger->base, pile, few.items[piled])) piled++;
    if (piled == few.count) return DAVIT_OK;
    if (!piled) mem_free(ledger->base, pile);
    while (piled) modifier_leave(ledger->base, few.items[--piled]);
    return DAVIT_NO_MEMORY;
}

davit_status modifier_join(struct ledger *ledger, const struct link *list,
                           struct override *override) {
    TRY(entry_index(ledger, list, override_key));
    davit_status status = join(ledger, list, override);
    if (status) entry_discard(ledger, &override->entry);
    return status;
}

davit_status modifier_add(struct scope *scope, const struct entry_kind *kind, struct link *list,
                          void *subject, const struct override *like, struct override **added) {
    struct ledger *ledger = scope->origin->world->ledger;
    TRY(ENTRY_ADD(ledger, scope, kind, added));
    **added = (struct override){.entry = (*added)->entry,
                                .operand = like->operand,
                                .subject = subject,
                                .field = like->field,
                                .priority = like->priority,
                                .op = like->op};
    list_append(list, &(*added)->entry.in_subject);
    return modifier_join(ledger, list, *added);
}

/* Floating-point sums depend on their order. So up to a few operands of a list are taken one by one
 * in the order of their bytes, whether or not they are piled, and more as the tree has them. */
struct operands {
    struct {
        uint64_t key[2];
        struct total one;
    } items[2 * SHORT_LIST];
    uint32_t count;
};

static void operands_insert(struct operands *operands, uint64_t high, uint64_t low,
                            struct total one) {
    uint32_t at = operands->count++;
    for (; at; at--) {
        const uint64_t *before = operands->items[at - 1].key;
        if (before[0] < high || (before[0] == high && before[1] <= low)) break;
        operands->items[at] = operands->items[at - 1];
    }
    operands->items[at].key[0] = high;
    operands->items[at].key[1] = low;
    operands->items[at].one = one;
}

/* NOLINTNEXTLINE(misc-no-recursion): the tree is a small one. */
static void operands_of_tree(struct operands *operands, const struct tree *node) {
    if (!node) return;
    const struct term *term = (const struct term *)node;
    operands_of_tree(operands, node->below[0]);
    for (uint32_t i = 0; i < term->count; i++)
        operands_insert(operands, node->key[0], node->key[1], term->one);
    operands_of_tree(operands, node->below[1]);
}

static const struct pile *pile_of(const struct few *few) {
    return few->count && few->items[0]->is_piled ? few->items[0]->pile : NULL;
}

static struct total total_up(const struct few lists[2], davit_override_op op) {
    struct total total = total_empty(op == DAVIT_OVERRIDE_MULTIPLY);
    struct operands operands;
    operands.count = 0;
    for (const struct few *few = lists; few < lists + 2; few++) {
        const struct term *root = pile_of(few) ? (struct term *)pile_of(few)->by_op[op] : NULL;
        if (root && root->all.count > SHORT_LIST)
            total_add(&total, &root->all);
        else if (root)
            operands_of_tree(&operands, &root->node);
        for (uint32_t i = 0; i < few->count && !pile_of(few); i++) {
            const struct override *override = few->items[i];
            if (override->op == op)
                operands_insert(&operands, ordered(&override->operand.raw[0]),
                                ordered(&override->operand.raw[1]), total_for(override));
        }
    }
    for (uint32_t i = 0; i < operands.count; i++) total_add(&total, &operands.items[i].one);
    return total;
}

static const struct override *better_set(const struct override *best,
                                         const struct override *other) {
    bool beats =
        other->op == DAVIT_OVERRIDE_SET && (!best || override_compare_ranks(other, best) < 0);
    return beats ? other : best;
}

void modifier_make(const struct ledger *ledger, const struct link *of_class, const struct link *own,
                   const struct field *field, struct modifier *modifier) {
    struct few lists[2];
    gather(ledger, of_class, field, &lists[0]);
    gather(ledger, own, field, &lists[1]);
    *modifier = (struct modifier){NULL, total_up(lists, DAVIT_OVERRIDE_ADD),
                                  total_up(lists, DAVIT_OVERRIDE_MULTIPLY)};
    for (const struct few *few = lists; few < lists + 2; few++) {
        const struct set *best =
            pile_of(few) ? contender_best(pile_of(few)->by_op[DAVIT_OVERRIDE_SET]) : NULL;
        if (best) modifier->set = better_set(modifier->set, best->override);
        for (uint32_t i = 0; i < few->count && !pile_of(few); i++)
            modifier->set = better_set(modifier->set, few->items[i]);
    }
}

void modifier_use(const struct modifier *modifier, const struct field *field, uint64_t value[2]) {
    if (modifier->set) memcpy(value, modifier->set->operand.raw, sizeof(union operand));
    if (modifier->sum.count || modifier->product.count)
        totals_apply(kind_for(field), &modifier->sum, &modifier->product, value);
}

NO_INLINE static void apply_all(const struct ledger *ledger, const struct link *list,
                                const struct field *field, uint64_t value[2]) {
    struct modifier modifier;
    modifier_make(ledger, NULL, list, field, &modifier);
    modifier_use(&modifier, field, value);
}

/* Most actors that have an override have just the one, of a plain number. */
void modifier_apply(const struct ledger *ledger, const struct link *list, const struct field *field,
                    uint64_t value[2]) {
    const struct kind *kind = kind_for(field);
    const struct override *only = CONTAINER_OF(list->next, struct override, entry.in_subject);
    if (!list_is_alone(list->next) || only->field != field || kind->parts > 1 ||
        kind_is_wide(kind)) {
        apply_all(ledger, list, field, value);
    } else if (only->op == DAVIT_OVERRIDE_SET) {
        memcpy(value, only->operand.raw, sizeof only->operand.raw);
    } else {
        double base = kind->load(value, 0) + 0;
        double number = only->operand.number;
        kind->store(value, 0, only->op == DAVIT_OVERRIDE_ADD ? base + number : base * number);
    }
}
