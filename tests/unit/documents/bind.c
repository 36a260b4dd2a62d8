#include "desk.h"

#include "base/values.h"

static struct action_type *define_action(void) {
    assert_good(define_all("{'name':'x','classes':{'Cart':{}},'components':{'Lamp':{},"
                           "'Fuel':{'litres':{'type':'i32'},'grade':{'type':'name'}}}}"));
    struct action_type *type = NULL;
    const davit_action_desc *desc = DAVIT_DESC(
        davit_action_desc, .name = "equip",
        DAVIT_PARAMS(DAVIT_PARAM("class", CLASS, DAVIT_PARAM_REQUIRED),
                     DAVIT_PARAM("components", COMPONENTS, 0), DAVIT_PARAM("count", I32, 0),
                     DAVIT_PARAM("when", NAME, DAVIT_PARAM_LIST), DAVIT_PARAM("field", FIELD, 0),
                     DAVIT_PARAM("needs", TYPE, 0), DAVIT_PARAM("file", PATH, 0),
                     DAVIT_PARAM("spots", VEC2, DAVIT_PARAM_LIST), DAVIT_PARAM("extra", ANY, 0),
                     DAVIT_RECORD("keys", DAVIT_PARAM_LIST,
                                  DAVIT_PARAM("key", TEXT, DAVIT_PARAM_REQUIRED))));
    assert_good(action_type_define(&desk.registry, desk.ledger.root, desc, &type));
    return type;
}

static davit_status bind_to(const char *keys, struct binding *binding) {
    const char *path = json_write("sets/s.json", text_of("{'actions':[{%s}]}", keys));
    struct experience *set = NULL;
    assert_good(experience_salvage(&desk.report, path, true, &set));
    davit_status status = action_bind(&desk.report, &desk.registry, &desk.viewer,
                                      &set->actions.items[0].source, binding);
    experience_free(BASE, set);
    return status;
}

static void free_params(void *params) {
    mem_free(BASE, params);
}

static const davit_value *params_of(const char *keys) {
    struct binding binding = {0};
    assert_good(bind_to(keys, &binding));
    assert_that(binding.mentions.count == 1 && binding.mentions.items[0] == &desk.game);
    VEC_FREE(BASE, &binding.mentions);
    test_defer(free_params, binding.params);
    return binding.params;
}

#define EQUIP "'type':'equip','class':'Cart',"

DESK_TEST(parameters_come_qualified_and_in_the_order_declared) {
    define_action();
    const davit_value *params =
        params_of("'file':'..\\\\map.json','needs':'lamp','field':'fuel.LITRES','count':null,"
                  "'phase':1,'class':'cart','type':'equip'");
    assert_that(
        values_equal(params, DAVIT_VALUES(davit_value_text("class", "host:Cart"),
                                          davit_value_text("field", "host:Fuel.litres"),
                                          davit_value_text("needs", "host:Lamp"),
                                          davit_value_text("file", temp_path("map.json")))));
}

DESK_TEST(the_same_meaning_gives_equal_parameters) {
    define_action();
    const davit_value *clean =
        params_of(EQUIP "'count':30,'when':['crewed'],'spots':[[1,2]],'keys':[{'key':'w'}],"
                        "'components':{'Fuel':{'litres':5,'grade':'a'},'Lamp':{}}");
    const davit_value *untidy = params_of(
        "'Components':{'LAMP':null,'host:fuel':{'GRADE':'A','litres':'5.0'}},'keys':{'Key':'w'},"
        "'spots':[1,2],'when':'Crewed','count':3e1,'class':'host:CART','TYPE':'Equip'");
    assert_that(values_equal(clean, untidy));
    assert_that(!values_equal(params_of(EQUIP "'count':1"), params_of(EQUIP "'count':2")));
}

DESK_TEST(an_any_parameter_is_passed_as_written) {
    define_action();
    const davit_value *params =
        params_of(EQUIP "'extra':{'z':'5','gone':null,'a':[true,2],'id':9007199254740993}");
    const davit_value *inner = DAVIT_VALUES(davit_value_bool(NULL, true), davit_value_f64(NULL, 2));
    assert_that(values_equal(davit_values_list(params, "extra"),
                             DAVIT_VALUES(davit_value_text("z", "5"), davit_value_list("a", inner),
                                          davit_value_u64("id", 9007199254740993U))));
}

static const struct {
    const char *keys;
    davit_status status;
    const char *message;
} refused[] = {
    {"'type':'eqiup'", DAVIT_UNKNOWN_NAME, "did you mean 'equip'?"},
    {"'type':'equip'", DAVIT_MISSING_KEY, "actions[0]: the key 'class' is required"},
    {"'type':'equip','class':'Kart'", DAVIT_UNKNOWN_NAME, "s.json:1:37: actions[0].class: "},
    {EQUIP "'cuont':1", DAVIT_UNKNOWN_KEY, "did you mean 'count'?"},
    {EQUIP "'count':true", DAVIT_WRONG_TYPE, "count: expected a whole number, not 'true'"},
    {EQUIP "'when':['a','']", DAVIT_INVALID, "when[1]: a name cannot be empty"},
    {EQUIP "'field':'Fuel.liters'", DAVIT_UNKNOWN_NAME, "did you mean 'litres'?"},
    {EQUIP "'components':{'Fuel':7}", DAVIT_WRONG_TYPE, "components.Fuel: expected an object"},
    {EQUIP "'keys':[{'key':'w','phase':1}]", DAVIT_UNKNOWN_KEY, "keys[0].phase: "},
    {EQUIP "'file':'sets\\night.json'", DAVIT_INVALID, "a backslash is written \\\\"},
    {EQUIP "'extra':[null]", DAVIT_WRONG_TYPE, "extra[0]: expected a value, not null"},
};

DESK_TEST(a_bad_parameter_is_refused_with_its_place) {
    define_action();
    for (int i = 0; i < LENGTH(refused); i++)
        assert_refused(bind_to(refused[i].keys, &(struct binding){0}), refused[i].status,
                       refused[i].message);
}

DESK_TEST(every_bad_parameter_of_an_action_is_reported) {
    define_action();
    assert_refused(bind_to(EQUIP "'a':1,'count':0.5,'components':{'B':{},'Fuel':{'c':1}}",
                           &(struct binding){0}),
                   DAVIT_UNKNOWN_KEY, "'a'");
    ck_assert_uint_eq(desk.report.errors, 4);
}

static davit_status want_count(struct registry *registry, const struct viewer *viewer,
                               const davit_value *params) {
    (void)registry, (void)viewer;
    return davit_values_find(params, "count") ? DAVIT_OK : fail(BASE, DAVIT_INVALID, "how many?");
}

DESK_TEST(the_types_own_check_has_the_last_word) {
    define_action()->check = want_count;
    params_of(EQUIP "'count':1");
    assert_refused(bind_to(EQUIP, &(struct binding){0}), DAVIT_INVALID, "actions[0]: how many?");
}

static davit_status declare(const davit_param_desc *params) {
    return action_type_define(&desk.registry, desk.ledger.root,
                              DAVIT_DESC(davit_action_desc, .name = "t", .params = params), NULL);
}

#define DECLARE(...) declare(DAVIT_LIST(davit_param_desc, __VA_ARGS__))

DESK_TEST(a_senseless_declaration_is_refused) {
    assert_refused(DECLARE(DAVIT_PARAM("Phase", I32, 0)), DAVIT_INVALID,
                   "action type 't': parameter 'Phase': ");
    assert_refused(DECLARE(DAVIT_PARAM("a", I32, 0), DAVIT_PARAM("A", F32, 0)), DAVIT_DUPLICATE,
                   "twice");
    assert_refused(DECLARE(DAVIT_PARAM("a", LIST, 0)), DAVIT_INVALID, "DAVIT_PARAM_LIST");
    assert_refused(DECLARE(DAVIT_PARAM("a", NONE, 0)), DAVIT_INVALID, "no known kind");
    assert_refused(DECLARE(DAVIT_PARAM(NULL, I32, 0)), DAVIT_INVALID, "parameter 1: ");
    davit_param_desc endless[2] = {DAVIT_PARAM("a", RECORD, 0)};
    endless[0].members = endless;
    assert_refused(declare(endless), DAVIT_LIMIT, "records nest");
}

DESK_TEST(parameters_of_a_later_release_are_read_by_their_own_size) {
    const struct {
        davit_param_desc known;
        uint64_t later;
    } params[3] = {{{sizeof *params, DAVIT_KIND_I32, "a", 0, NULL}, UINT64_MAX},
                   {{sizeof *params, DAVIT_KIND_TEXT, "b", 0, NULL}, UINT64_MAX}};
    assert_good(declare(&params[0].known));
    ck_assert_str_eq(davit_values_text(params_of("'type':'t','b':'seen'"), "b", ""), "seen");
}
