/* Reading "renames", and converting values. */
#include "desk.h"

#include "base/names.h"
#include "schema/class.h"
#include "schema/migration.h"

#include <math.h>

DESK_TEST(the_keys_for_saves_are_read_as_leniently_as_any) {
    struct manifest *manifest = NULL;
    assert_good(manifest_of("{'name':'x','Saveable':'TRUE','keep_actors':null,'RENAMES':"
                            "{'A':null,'B':'C','x:b':'x:c',}}",
                            &manifest));
    assert_that(manifest->is_saveable && !manifest->keeps_actors && manifest->renames.count == 1);
    assert_good(manifest_of("{'name':'x','keep_actors':true,'renames':null}", &manifest));
    assert_that(!manifest->is_saveable && manifest->keeps_actors && !manifest->renames.count);
}

static const struct {
    const char *renames;
    davit_status status;
    const char *part;
} bad[] = {
    {"['A']", DAVIT_WRONG_TYPE, "renames: expected an object"},
    {"{'A':5}", DAVIT_WRONG_TYPE, "renames.A: expected text"},
    {"{'':'B'}", DAVIT_INVALID, "a name cannot be empty"},
    {"{'A.':'B.c'}", DAVIT_INVALID, "'A.' is not Name, feature:Name or Type.field"},
    {"{'A':':B'}", DAVIT_INVALID, "a name cannot be empty"},
    {"{'A':'a:b:C'}", DAVIT_INVALID, "cannot contain ':'"},
    {"{'A.b.c':'A.d'}", DAVIT_INVALID, "cannot contain '.'"},
    {"{'A.b':'c'}", DAVIT_INVALID, "write a field as Type.field"},
    {"{'A.b':'C.b'}", DAVIT_INVALID, "a field cannot move to another type"},
    {"{'A':'B','x:A':'C'}", DAVIT_DUPLICATE, "it is renamed already, as 'A'"},
    {"{'A':'B','A.b':'A.c','B.b':'B.d'}", DAVIT_DUPLICATE, "it is renamed already, as 'A.b'"},
    {"{'A':'a'}", DAVIT_CYCLE, "renames form a cycle: A -> A"},
    {"{'Z':'A','A':'B','B':'A'}", DAVIT_CYCLE, "renames form a cycle: A -> B -> A"},
    {"{'A':'B','A.b':'A.c','B.c':'B.b'}", DAVIT_CYCLE, "A.b -> B.c -> A.b"},
};

DESK_TEST_EACH(a_bad_rename_is_refused_with_its_cause, LENGTH(bad)) {
    struct manifest *manifest = NULL;
    assert_refused(manifest_of(text_of("{'name':'x','renames':%s}", bad[_i].renames), &manifest),
                   bad[_i].status, bad[_i].part);
}

DESK_TEST(each_link_of_a_long_chain_leads_to_its_end) {
    enum { LINKS = 20000 };
    struct builder builder;
    struct manifest *manifest = NULL;
    FILE *stream = builder_open(&builder);
    (void)fputs("{'name':'my.mod','renames':{", stream);
    for (int i = 0; i < LINKS; i++) (void)fprintf(stream, "'my.mod:T%d':'T%d',", i, i + 1);
    (void)fputs("}}", stream);

    assert_good(manifest_of(builder_text(&builder), &manifest));

    ck_assert_uint_eq(manifest->renames.count, LINKS);
    VEC_EACH(rename, &manifest->renames)
        assert_that(rename->to.key == name_lookup(BASE, "my.mod:T20000").key);
}

static const struct {
    davit_kind from;
    davit_kind to;
    const char *old, *wanted; /* NULL if something would be lost */
} conversions[] = {
#define ROW(from, old, to, wanted)                                                                 \
    { DAVIT_KIND_##from, DAVIT_KIND_##to, old, wanted }
    ROW(I32, "-2147483648", F64, "-2147483648"),
    ROW(I32, "16777216", F32, "16777216"),
    ROW(I32, "16777217", F32, NULL),
    ROW(I32, "2147483647", F32, NULL),
    ROW(I32, "5", U64, "5"),
    ROW(I32, "-1", U64, NULL),
    ROW(U64, "2147483647", I32, "2147483647"),
    ROW(U64, "2147483648", I32, NULL),
    ROW(U64, "9007199254740992", F64, "9007199254740992"),
    ROW(U64, "9007199254740993", F64, NULL),
    ROW(U64, "18446744073709551615", F64, NULL),
    ROW(I32, "-5", I64, "-5"),
    ROW(I64, "-2147483649", I32, NULL),
    ROW(I64, "9223372036854775807", U64, "9223372036854775807"),
    ROW(I64, "9223372036854775807", F64, NULL),
    ROW(I64, "-9223372036854775808", F64, "-9223372036854775808"),
    ROW(I64, "-9007199254740993", F64, NULL),
    ROW(U64, "9223372036854775808", I64, NULL),
    ROW(F64, "9223372036854775808", I64, NULL),
    ROW(VEC2, "1,2", VEC4, "1,2,9,9"),
    ROW(VEC4, "1,2,3,4", VEC3, NULL),
    ROW(TEXT, "5", I32, NULL),
    ROW(F64, "-3", I32, "-3"),
    ROW(F64, "2.5", I32, NULL),
    ROW(F64, "2147483648", I32, NULL),
    ROW(F64, "1e19", U64, "10000000000000000000"),
    ROW(F64, "0.5", F32, "0.5"),
    ROW(F64, "0.1", F32, NULL),
    ROW(F64, "1e300", F32, NULL),
    ROW(F32, "0.1", F64, "0.100000001490116119384765625"),
    ROW(BOOL, "true", F32, "1"),
    ROW(BOOL, "false", U64, "0"),
    ROW(I32, "1", BOOL, "true"),
    ROW(F64, "0", BOOL, "false"),
    ROW(I32, "2", BOOL, NULL),
    ROW(F32, "0.5", BOOL, NULL),
    ROW(VEC2, "1,2", VEC3, "1,2,9"),
    ROW(VEC3, "1,2,0", VEC2, "1,2"),
    ROW(VEC3, "1,2,3", VEC2, NULL),
    ROW(VEC3, "1,2,3", VEC3, "1,2,3"),
    ROW(F32, "1", VEC2, NULL),
    ROW(VEC2, "1,0", F32, NULL),
    ROW(TEXT, "Red", NAME, "Red"),
    ROW(NAME, "5", I32, NULL),
    ROW(U64, "0", ACTOR, NULL),
    ROW(ACTOR, "none", U64, NULL),
};

DESK_TEST_EACH(a_value_is_converted_only_if_nothing_is_lost, LENGTH(conversions)) {
    struct field field = {.kind = conversions[_i].to, .width = kind_of(conversions[_i].to)->width};
    davit_value old, got = davit_value_vec4(NULL, (davit_vec4){9, 9, 9, 9}), wanted = got;
    assert_good(literal_parse(BASE, conversions[_i].old, conversions[_i].from, &old));
    if (conversions[_i].wanted)
        assert_good(literal_parse(BASE, conversions[_i].wanted, field.kind, &wanted));

    assert_that(!migrate_convert(BASE, &old, &field, &got.as) == (conversions[_i].wanted != NULL));

    ck_assert_mem_eq(&got.as, &wanted.as, field.width);
}

DESK_TEST(what_is_not_a_finite_number_becomes_only_another_real) {
    const struct field single = {.kind = DAVIT_KIND_F32, .width = sizeof(float)};
    const struct field whole = {.kind = DAVIT_KIND_I32, .width = sizeof(int32_t)};
    const davit_value nan = davit_value_f64(NULL, NAN), infinity = davit_value_f64(NULL, INFINITY);
    float real = 0;
    int32_t integer = 0;
    assert_that(!migrate_convert(BASE, &nan, &single, &real) && isnan(real));
    assert_that(!migrate_convert(BASE, &infinity, &single, &real) && isinf(real));
    assert_that(migrate_convert(BASE, &nan, &whole, &integer));
    assert_that(migrate_convert(BASE, &infinity, &whole, &integer));
}

/* A feature that has only renames, and is in the first world. */
struct renamer {
    struct contributor contributor;
    struct origin origin, *origins[1];
};

static void renamer_open(struct renamer *renamer, const char *name, const char *renames) {
    static const struct entry_kind kind = {.name = "renamer", .flags = KIND_SCOPE};
    struct manifest *manifest = NULL;
    assert_good(manifest_of(text_of("{'name':'%s','renames':{%s}}", name, renames), &manifest));
    *renamer =
        (struct renamer){.contributor = {.name = manifest->name,
                                         .renames = &manifest->renames,
                                         .origins = {renamer->origins, 1, 1}},
                         .origin = {.holder = &renamer->contributor, .code = &renamer->contributor},
                         .origins = {&renamer->origin}};
    assert_good(scope_open(&desk.ledger, desk.ledger.root, &kind, &renamer->origin.home));
    renamer->origin.home->origin = &renamer->origin;
    assert_good(rename_index_add(&desk.ledger, &desk.registry.renames, renamer->origin.home));
}

static const char *class_now(uint32_t world_index, const char *old) {
    const struct definition *found =
        migrate_name(&desk.registry, world_index, SYMBOL_CLASS, name_lookup(BASE, old));
    return found ? name_text(BASE, found->name) : "nothing";
}

DESK_TEST_EACH(a_name_is_followed_through_the_features_of_one_world_in_any_order, 2) {
    static struct renamer renamers[3];
    static const char *const features[][2] = {
        {"a",
         "'Old':'b:Mid', 'b:Own':'host:Van', 'z:Lost':'host:Van', 'In':'Ring', 'Ring':'b:Ring'"},
        {"b", "'Mid':'host:Cart', 'Own':'host:Cart', 'z:Lost':'host:Cart', 'Ring':'c:Ring'"},
        {"c", "'Ring':'a:Ring', 'host:Van':'host:Cart'"}};
    assert_good(define_all("{'name':'x','classes':{'Cart':{},'Van':{}}}"));
    for (int i = 0; i < LENGTH(features); i++) {
        int at = _i ? LENGTH(features) - 1 - i : i;
        renamer_open(&renamers[at], features[at][0], features[at][1]);
    }

    ck_assert_str_eq(class_now(0, "a:old"), "Cart");
    ck_assert_str_eq(class_now(0, "host:Van"), "Van");
    ck_assert_str_eq(class_now(0, "b:Own"), "Cart");
    ck_assert_str_eq(class_now(0, "z:Lost"), "Van");
    ck_assert_str_eq(class_now(0, "a:In"), "nothing");
    ck_assert_str_eq(class_now(0, "Van"), "nothing");
    ck_assert_str_eq(class_now(0, "never:Seen"), "nothing");
    ck_assert_str_eq(class_now(1, "a:Old"), "nothing");
    entry_release(&desk.ledger, &renamers[1].origin.home->entry);
    ck_assert_str_eq(class_now(ANY_WORLD, "a:Old"), "nothing");
}
