#include "desk.h"

#include "schema/class.h"

#include <string.h>

static struct class *class_of(const char *name) {
    struct class *class = NULL;
    assert_good(class_find(&desk.registry, &desk.viewer, name, &class));
    return class;
}

DESK_TEST(only_the_name_is_required) {
    struct manifest *manifest = NULL;
    assert_good(manifest_of("{'name':'Größe','version':null,'requires':null}", &manifest));
    ck_assert_str_eq(name_text(BASE, manifest->name), "Größe");
    ck_assert_str_eq(manifest->version, "0.0.0");
    ck_assert_str_eq(manifest->description, "");
    ck_assert_uint_eq(manifest->roles, ROLE_ANY);
    assert_that(!manifest->library && !manifest->required_count && !manifest->action_count);
}

DESK_TEST(quoted_and_lone_values_mean_what_they_say) {
    struct manifest *manifest = NULL;
    assert_good(manifest_of("{'name':'x','version':1.10,'keep_mapped':'True','roles':'CLIENT',"
                            "'requires':{'name':'y','optional':'true','version':2},"
                            "'actions':{'type':'t','phase':'-3','roles':'server'}}",
                            &manifest));
    ck_assert_str_eq(manifest->version, "1.10");
    assert_that(manifest->keep_mapped && manifest->roles == ROLE_CLIENT);
    assert_that(manifest->required_count == 1 && manifest->required[0].optional);
    ck_assert_str_eq(manifest->required[0].range, "2");
    assert_that(manifest->actions[0].phase == -3 && manifest->actions[0].roles == ROLE_SERVER);
}

DESK_TEST(paths_are_resolved_against_the_manifest) {
    json_write("größe/feature.json", "{'name':'x','library':'bin\\\\x',"
                                     "'soak':{'script':'.\\\\PLAY.txt','changes':'A.b'}}");
    const char *script = file_write("größe/play.txt", "");
    struct manifest *manifest = NULL;
    assert_good(manifest_read(&desk.report, temp_path("größe/../größe/"), &manifest));
    ck_assert_str_eq(manifest->folder, temp_path("größe"));
    ck_assert_str_eq(manifest->library, temp_path("größe/bin/x.so"));
    ck_assert_str_eq(manifest->soak_script, script);
    ck_assert_str_eq(manifest->soak_changes[0], "A.b");
    manifest_release(BASE, manifest);
}

#define WITH(keys) "{'name':'x'," keys "}"
#define WITH_FIELD(keys) WITH("'components':{'T':{'f':{" keys "}}}")
#define WITH_CLASS(keys)                                                                           \
    WITH("'components':{'Fuel':{'litres':{'type':'i32'}}},'classes':{'C':{" keys "}}")

static const struct {
    const char *json;
    davit_status status;
    const char *message;
} refused[] = {
    {"{}", DAVIT_MISSING_KEY, "the key 'name' is required"},
    {"{'name':5}", DAVIT_WRONG_TYPE, "1:9: name: expected text, not a number"},
    {"{'name':''}", DAVIT_INVALID, "cannot be empty"},
    {"{'name':'a:b'}", DAVIT_INVALID, "cannot contain ':'"},
    {"{'name':'../b'}", DAVIT_INVALID, "cannot contain '/'"},
    {"{'name':'a\\\\b'}", DAVIT_INVALID, "cannot contain '\\'"},
    {"{'name':'a\\nb'}", DAVIT_INVALID, "control character"},
    {"{'name':'a '}", DAVIT_INVALID, "ends with a space"},
    {"{'name':'Host'}", DAVIT_INVALID, "the host's own"},
    {WITH("'require':[]"), DAVIT_UNKNOWN_KEY,
     "1:13: require: unknown key 'require'; did you mean 'requires'?"},
    {WITH("'version':'new'"), DAVIT_INVALID, "version: 'new' is not a version"},
    {WITH("'roles':['sever']"), DAVIT_UNKNOWN_NAME,
     "roles[0]: unknown role 'sever'; did you mean 'server'?"},
    {WITH("'requires':['y',7]"), DAVIT_WRONG_TYPE, "requires[1]: expected text"},
    {WITH("'requires':[{'name':'y','version':'>'}]"), DAVIT_INVALID, "requires[0].version: "},
    {WITH("'actions':[{}]"), DAVIT_MISSING_KEY, "actions[0]: the key 'type'"},
    {WITH("'actions':[{'type':'t','phase':0.5}]"), DAVIT_WRONG_TYPE, "phase: 0.5 is a fraction"},
    {WITH("'classes':[]"), DAVIT_WRONG_TYPE, "classes: expected an object, not a list"},
    {WITH("'classes':{'a.b':{}}"), DAVIT_INVALID, "cannot contain '.'"},
    {WITH("'components':{'a:b':{}}"), DAVIT_INVALID, "cannot contain ':'"},
    {WITH("'components':{'T':{'a.b':{'type':'i32'}}}"), DAVIT_INVALID, "cannot contain '.'"},
    {WITH_FIELD("'type':'f33'"), DAVIT_UNKNOWN_NAME,
     "T.f.type: unknown field type 'f33'; did you mean 'f32'?"},
    {WITH_FIELD("'default':1"), DAVIT_MISSING_KEY, "T.f: the key 'type'"},
    {WITH_FIELD("'type':'i32','default':3e9"), DAVIT_OUT_OF_RANGE, "3e9 is out of range for i32"},
    {WITH_FIELD("'type':'vec3','default':[1,2]"), DAVIT_WRONG_TYPE, "takes 3 numbers, not 2"},
    {WITH_FIELD("'type':'bool','default':[]"), DAVIT_WRONG_TYPE, "expected bool, not a list"},
    {WITH_CLASS("'extends':'Actr'"), DAVIT_UNKNOWN_NAME, "did you mean 'Actor'?"},
    {WITH_CLASS("'extends':'x:c'"), DAVIT_CYCLE, "C -> C"},
    {WITH_CLASS("'components':{'Fule':{}}"), DAVIT_UNKNOWN_NAME, "did you mean 'Fuel'?"},
    {WITH_CLASS("'components':{'Fuel':{'liters':1}}"), DAVIT_UNKNOWN_NAME,
     "did you mean 'litres'?"},
    {WITH_CLASS("'components':{'Fuel':{},'host:Fuel':{}}"), DAVIT_DUPLICATE, "'Fuel' also names"},
    {WITH("'classes':{'D':{'extends':'A'},'A':{'extends':'B'},'B':{'extends':'A'}}"), DAVIT_CYCLE,
     "classes.B.extends: classes form a cycle: A -> B -> A"},
};

DESK_TEST(a_fault_is_refused_with_its_key_path_and_cause) {
    for (int i = 0; i < LENGTH(refused); i++) {
        struct scope *root = desk.ledger.root;
        struct entry *actor = LIST_LAST(struct entry, &root->entries, in_scope);
        assert_refused(define_all(refused[i].json), refused[i].status, refused[i].message);
        for (struct entry *last;
             (last = LIST_LAST(struct entry, &root->entries, in_scope)) != actor;)
            entry_release(&desk.ledger, last);
    }
}

DESK_TEST(names_are_limited_to_128_bytes) {
    assert_good(define_all(text_of("{'name':'%0128d'}", 0)));
    assert_refused(define_all(text_of("{'name':'%0129d'}", 0)), DAVIT_LIMIT, "129 bytes");
}

DESK_TEST(all_faults_are_reported_under_the_feature_and_the_first_is_returned) {
    assert_refused(define_all(WITH("'colour':1,'version':[],'requires':[1,2],'soak':{'a':1}")),
                   DAVIT_UNKNOWN_KEY, "'colour'");
    ck_assert_uint_eq(desk.report.errors, 5);
    assert_contains(desk.findings, "x: built-in manifest:1:51: requires[1]: ");
}

DESK_TEST(a_newer_format_is_the_only_fault_of_its_file) {
    assert_refused(define_all("{'novelty':1,'format':2}"), DAVIT_NEWER_FORMAT, "format 2");
    ck_assert_uint_eq(desk.report.errors, 1);
}

DESK_TEST(a_salvaged_manifest_shows_its_unknown_names_and_no_fault_twice) {
    json_write(
        "x/feature.json",
        WITH("'colour':1,'components':{'a.b':{},'T':{'bad':{'type':'f33'},'good':{'type':'i32'}}},"
             "'classes':{'A':{'extends':'A','components':{'T':{'good':1}}},'c:d':{'components':7},"
             "'B':{'extends':'Nope'}}"));
    struct manifest *manifest = NULL;
    assert_refused(manifest_salvage(&desk.report, temp_path("x"), &manifest), DAVIT_UNKNOWN_KEY,
                   "colour");
    ck_assert_uint_eq(desk.report.errors, 6);
    assert_good(manifest_define_types(&desk.report, manifest, &desk.registry, desk.ledger.root));
    assert_refused(
        manifest_define_classes(&desk.report, manifest, &desk.registry, desk.ledger.root),
        DAVIT_UNKNOWN_NAME, "'Nope'");
    ck_assert_uint_eq(desk.report.errors, 7);
    manifest_release(BASE, manifest);
}

struct sample {
    bool on;
    uint64_t seed;
    davit_vec3 at;
    davit_name tag;
    double mass;
    int32_t count;
    davit_actor target;
    float size;
};

DESK_TEST(fields_lie_as_in_a_c_struct_with_exact_defaults) {
    assert_good(define_all(
        WITH("'components':{'T':{'on':{'type':'BOOL','default':true,'transient':true},"
             "'seed':{'type':'u64','default':18446744073709551615},"
             "'at':{'type':'vec3','default':[1,'2',3]},'tag':{'type':'name','default':'Red'},"
             "'mass':{'type':'f64','default':0.1,'replicated':true},'count':{'type':'i32'},"
             "'target':{'type':'actor','default':null},'size':{'type':'f32','default':'2.5'}}}")));
    struct type *type = NULL;
    assert_good(type_find(&desk.registry, &desk.viewer, "T", &type));
    struct sample sample;
    ck_assert_uint_eq(type->size, sizeof sample);
    memcpy(&sample, type->defaults, sizeof sample);
    assert_that(sample.on && sample.seed == UINT64_MAX && sample.at.y == 2 && sample.at.z == 3);
    assert_that(sample.mass == 0.1 && !sample.count && !sample.target.id && sample.size == 2.5F);
    ck_assert_str_eq(name_text(BASE, sample.tag), "Red");
    assert_that(type->fields.items[0].transient && type->fields.items[4].replicated);
}

DESK_TEST(a_class_may_be_listed_before_its_parent) {
    assert_good(define_all(WITH("'classes':{'Tank':{'extends':'truck'},'Cart':{'replicated':true},"
                                "'Truck':{'extends':'Cart'},'Crate':null}")));
    assert_that(class_of("Tank")->parent == class_of("Truck") && class_of("Tank")->replicated);
    assert_that(class_of("Crate")->parent == class_of("Actor"));
}

DESK_TEST(subclasses_are_not_blamed_for_their_parents_fault) {
    assert_refused(define_all(WITH("'classes':{'A':{'extends':'Nope'},'B':{'extends':'A'}}")),
                   DAVIT_UNKNOWN_NAME, "classes.A.extends");
    ck_assert_uint_eq(desk.report.errors, 1);
}

static const char *line_of_classes(int length, const char *base_class) {
    struct builder builder;
    FILE *stream = builder_open(&builder);
    fputs("{'name':'x','classes':{", stream);
    for (int i = 1; i < length; i++) fprintf(stream, "'C%d':{'extends':'C%d'},", i, i + 1);
    fprintf(stream, "'C%d':{'extends':'%s'}}}", length, base_class);
    return builder_text(&builder);
}

DESK_TEST(a_line_of_100000_classes_is_defined_without_recursion) {
    assert_good(define_all(line_of_classes(100000, "Actor")));
    ck_assert_uint_eq(class_of("C1")->depth, 100000);
}

DESK_TEST(a_long_cycle_shows_both_its_ends) {
    assert_refused(define_all(line_of_classes(1000, "C1")), DAVIT_CYCLE, "cycle: C1 -> C2 -> ");
    assert_contains(desk.base.error, " more) -> C1000 -> C1");
}
