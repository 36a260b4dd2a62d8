/* Declaring events. */
#include "records.h"

#define EVENTS(scope, ...) RECORDS(scope, "name|feature|from|fields|kind|of", EVENTS, __VA_ARGS__)
#define DEFINE(scope, ...) davit_event_define(scope, (davit_event_desc){__VA_ARGS__})

static const char *const weather_events =
    "{name=calm feature=weather fields={}}"
    "{name=steer.to feature=weather from=client fields={{name=to kind=vec2} {name=why kind=text} "
    "{name=via kind=list of={kind=i32}} "
    "{name=load kind=list of={kind=record fields={{name=item kind=name}}}}}}";

static davit_status define_weather(davit_scope feature) {
    DAVIT_TRY(DEFINE(feature, .name = "calm"));
    return DEFINE(
        feature, .from = DAVIT_CLIENT, .name = "steer.to",
        DAVIT_FIELDS(DAVIT_MEMBER(DAVIT_KIND_VEC2, "to"), DAVIT_MEMBER(DAVIT_KIND_TEXT, "why"),
                     DAVIT_MEMBER(DAVIT_KIND_LIST, "via", DAVIT_OF(DAVIT_KIND_I32)),
                     DAVIT_MEMBER(DAVIT_KIND_LIST, "load",
                                  DAVIT_OF_RECORDS(DAVIT_MEMBER(DAVIT_KIND_NAME, "item")))));
}

WORLD_TEST_EACH(a_declaration_in_a_manifest_or_in_c_comes_and_goes_with_its_feature, 2) {
    if (_i)
        feature_add("{'name': 'weather'}", PLUGIN(.on_register = define_weather));
    else
        feature_add("{'name': 'weather', 'events': {'steer.to': {'from': 'Client', 'fields': {"
                    " 'to': 'vec2', 'why': {'type': 'text'}, 'via': {'type': 'list', 'of': 'i32'},"
                    " 'load': {'type': 'list', 'of': {'item': 'name'}}}}, 'calm': {}}}",
                    NULL);

    assert_ok(feature_start(fx.world, "weather"));
    ck_assert_str_eq(EVENTS(fx.world), weather_events);
    ck_assert_str_eq(EVENTS(world_named("other")), "");

    assert_ok(feature_stop(fx.world, "weather"));
    ck_assert_str_eq(EVENTS(fx.game), "");
}

YARD_TEST(each_feature_may_declare_the_same_event_and_any_payload_is_still_sent) {
    feature_named("b", "'events': {'hit': {'fields': {'by': 'actor'}}, 'miss': null}");
    feature_named("a", "'events': {'HIT': {'from': 'server'}}");
    assert_ok(davit_event_subscribe(fx.world, DAVIT_NO_ACTOR, "hit", record_event, "heard", NULL));

    ck_assert_str_eq(RECORDS(fx.world, "feature", EVENTS, .name = "Hit"), "{feature=a}{feature=b}");
    ck_assert_str_eq(EVENTS(fx.world, .name = "a:hit"), "");
    ck_assert_str_eq(EVENTS(fx.world, .name = "never heard of"), "");
    assert_ok(davit_event_emit(fx.world, DAVIT_NO_ACTOR, word("hit"), NUMBER("by", 1)));
    ck_assert_str_eq(record_text(), "heard:hit");
}

static int version;
static bool refuses;

static davit_status define_storm(davit_scope feature) {
    if (version == 3) return DAVIT_OK;
    return DEFINE(feature, .name = "storm",
                  DAVIT_FIELDS(DAVIT_MEMBER(DAVIT_KIND_F32, text_of("v%d", version))));
}

static const char *storm_fields(davit_scope scope) {
    return RECORDS(scope, "fields|name", EVENTS, .name = "storm");
}

static davit_status compare_views(davit_scope feature) {
    record("%s/%s", storm_fields(feature), storm_fields(fx.world));
    return refuses ? davit_fail(feature, "no") : DAVIT_OK;
}

static davit_status reload_as(int next, bool fails) {
    version = next;
    refuses = fails;
    record_clear();
    assert_ok(davit_feature_reload(fx.world, "weather"));
    return davit_host_settle(fx.host, 0);
}

WORLD_TEST(a_declaration_follows_a_reload_unless_that_fails) {
    const char *v0 = "{name=storm fields={{name=v0}}}", *v2 = "{name=storm fields={{name=v2}}}";
    feature_add("{'name': 'weather'}",
                PLUGIN(.on_register = define_storm, .on_activate = compare_views));
    assert_ok(feature_start(fx.world, "weather"));

    assert_status(reload_as(1, true), DAVIT_FAILED);
    ck_assert_str_eq(EVENTS(fx.world), "{name=storm feature=weather fields={{name=v0 kind=f32}}}");

    assert_ok(reload_as(2, false));
    ck_assert_str_eq(record_text(), text_of("%s/%s", v2, v0));
    ck_assert_str_eq(storm_fields(fx.world), v2);

    assert_ok(reload_as(3, false));
    ck_assert_str_eq(EVENTS(fx.world), "");
}

static davit_status declare_and_fail(davit_scope feature) {
    assert_ok(DEFINE(fx.game, .name = "for the game"));
    return davit_fail(feature, "no");
}

WORLD_TEST(a_failed_change_takes_its_declarations_back) {
    feature_add("{'name': 'a', 'events': {'own': {}}}", PLUGIN(.on_activate = declare_and_fail));

    assert_status(feature_start(fx.world, "a"), DAVIT_FAILED);

    ck_assert_str_eq(EVENTS(fx.game), "");
}

WORLD_TEST(a_bad_declaration_in_c_is_refused_with_its_cause) {
#define FIELDS(...) DEFINE(fx.game, .name = "e", DAVIT_FIELDS(__VA_ARGS__))
#define FIELD(name, KIND) DAVIT_MEMBER(DAVIT_KIND_##KIND, name)
    davit_field_desc many[258] = {0};
    for (int i = 0; i < 257; i++) many[i] = (davit_field_desc)FIELD(text_of("f%d", i), I32);

    assert_status(DEFINE(fx.world, .name = "e"), DAVIT_WRONG_STAGE);
    assert_status(DEFINE(fx.game, .name = NULL), DAVIT_INVALID);
    assert_fails(DEFINE(fx.game, .name = "a:e"), DAVIT_INVALID, "has a ':'");
    assert_fails(DEFINE(fx.game, .from = 3, .name = "e"), DAVIT_INVALID, "no role 3");
    assert_fails(DEFINE(fx.game, .name = "e", .fields = many), DAVIT_LIMIT, "limit is 256");
    assert_fails(FIELDS(FIELD("a", PATH)), DAVIT_WRONG_TYPE, "event 'e': member 'a': ");
    assert_fails(FIELDS(FIELD("a", LIST)), DAVIT_INVALID, "what its items are");
    assert_fails(FIELDS(FIELD(NULL, I32)), DAVIT_INVALID, "has no name");
    assert_status(FIELDS(FIELD("a=", I32)), DAVIT_INVALID);
    assert_status(FIELDS(FIELD("a", I32), FIELD("A", I32)), DAVIT_DUPLICATE);
    ck_assert_str_eq(EVENTS(fx.game), "");

    assert_ok(FIELDS(FIELD("type", NAME)));
    assert_status(DEFINE(fx.game, .name = "E"), DAVIT_DUPLICATE);
}

static const char *const bad_manifests[][2] = {
    {"'events': []", "events: expected an object"},
    {"'events': {'a:b': {}}", "events.a:b"},
    {"'events': {'e': {'feilds': {}}}", "did you mean 'fields'"},
    {"'events': {'e': {'from': 'clint'}}", "did you mean 'client'"},
    {"'events': {'e': {'fields': {'a': 'f23'}}}", "events.e.fields.a: unknown field type"},
    {"'events': {'e': {'fields': {'a': {}}}}", "type"},
    {"'events': {'e': {'fields': {'a': 'list'}}}", "what its items are"},
    {"'events': {'e': {'fields': {'a': {'type': 'i32', 'of': 'i32'}}}}", "only a list has"},
    {"'events': {'e': {'fields': {'a': {'type': 'i32', 'default': 'x'}}}}", "a.default"},
    {"'authors': [1]", "authors[0]: expected"},
    {"'homepage': true", "homepage: expected"},
    {"'meta': 'x'", "meta: expected an object"},
};

WORLD_TEST_EACH(a_bad_key_in_a_manifest_is_refused_with_its_place, LENGTH(bad_manifests)) {
    const char *manifest = json_of(text_of("{'name': 'a', %s}", bad_manifests[_i][0]));

    assert_that(davit_host_add_feature(fx.host, manifest, NULL));
    assert_contains(davit_error(fx.game), bad_manifests[_i][1]);
}
