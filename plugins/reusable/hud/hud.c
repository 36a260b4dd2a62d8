/* Slots and widgets are actors in the scope of the action that added them. A widget finds its slot
 * by name when it is rendered, so the two may come and go in any order. */
#include <davit/functions.h>
#include <davit/stock/hud.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A slot is placed at an anchor and ranked by layer. A widget, in a slot and by order. */
typedef struct {
    davit_name name, place;
    int32_t rank;
    const davit_value *params; /* no field: a widget's part of its action's parameters */
} placement;

typedef struct {
    davit_scope scope;
    davit_class slot, widget;
    davit_type placement;

    /* While a widget is being rendered. */
    davit_hud_renderer draw;
    void *user;
    davit_hud_anchor anchor;
    const char *name;
} hud;

static const char *const anchors[] = {"left", "right", "top", "bottom", "centre"};
enum { ANCHOR_COUNT = sizeof anchors / sizeof *anchors };

static int anchor_find(const char *name) {
    for (int i = 0; i < ANCHOR_COUNT; i++)
        if (davit_text_equal(anchors[i], name)) return i;
    return -1;
}

typedef struct {
    davit_actor actor;
    const char *name, *place;
    int32_t rank;
} item;

static int item_compare(const void *left, const void *right) {
    const item *a = left, *b = right;
    return a->rank != b->rank ? (a->rank < b->rank ? -1 : 1) : strcmp(a->name, b->name);
}

static size_t items_sorted(const hud *self, davit_class of, item items[DAVIT_FOUND_LIMIT]) {
    davit_found found = davit_actors_find(self->scope, (davit_query_desc){.of = of});
    for (size_t i = 0; i < found.count; i++) {
        const placement *each = davit_component_get(self->scope, found.actors[i], self->placement);
        items[i] = (item){found.actors[i], davit_name_text(self->scope, each->name),
                          davit_name_text(self->scope, each->place), each->rank};
    }
    qsort(items, found.count, sizeof *items, item_compare);
    return found.count;
}

/* A slot is hidden by a higher layer at its anchor, and by a later slot of the same name. */
static bool slot_shows(const item *slot, const item *end) {
    for (const item *later = slot + 1; later < end; later++)
        if (davit_text_equal(later->name, slot->name) ||
            (later->rank > slot->rank && davit_text_equal(later->place, slot->place)))
            return false;
    return anchor_find(slot->place) >= 0;
}

static davit_status print(void *instance, const davit_hud_line *given) {
    const hud *self = instance;
    if (!self->draw) return davit_fail(self->scope, "no widget is being rendered");
    davit_hud_line line = *given;
    line.size = sizeof line;
    line.anchor = self->anchor;
    line.widget = self->name;
    self->draw(&line, self->user);
    return DAVIT_OK;
}

static davit_hud_line line_of(const davit_value *values) {
    return (davit_hud_line){.label = davit_values_text(values, "label", NULL),
                            .value = davit_values_text(values, "value", NULL),
                            .colour = davit_values_text(values, "colour", NULL)};
}

static bool is_part_of_line(const davit_value *part) {
    if (!part->key) return false;
    if (davit_text_equal(part->key, "fill")) return !isnan(davit_value_number(part, NAN));
    return part->kind == DAVIT_KIND_TEXT &&
           (davit_text_equal(part->key, "label") || davit_text_equal(part->key, "value") ||
            davit_text_equal(part->key, "colour"));
}

/* Anyone may send a widget's event, and a script has no status to ignore. So a line that no widget
 * is waiting for is dropped. */
static davit_status print_for_script(davit_call *call) {
    const hud *self = call->user;
    const davit_value *given = call->arguments;
    if (given->kind != DAVIT_KIND_LIST)
        return davit_fail(call->scope, "it takes a table, such as { label = \"Shells\" }");
    DAVIT_VALUE_EACH(part, given->as.items) {
        if (!is_part_of_line(part))
            return davit_fail(
                call->scope,
                "a line has the strings 'label', 'value' and 'colour', and the number 'fill'");
    }
    davit_hud_line line = line_of(given->as.items);
    if (davit_values_find(given->as.items, "fill")) line.style = DAVIT_HUD_BAR;
    line.fill = (float)davit_values_number(given->as.items, "fill", 0);
    return self->draw ? print(call->user, &line) : DAVIT_OK;
}

static void widget_render(hud *self, const item *widget) {
    const placement *placed = davit_component_get(self->scope, widget->actor, self->placement);
    const davit_value *params = placed ? placed->params : NULL;
    const char *heading = davit_values_text(params, "heading", NULL);
    const char *source = davit_values_text(params, "source", NULL);
    self->name = widget->name;
    if (heading) (void)print(self, &(davit_hud_line){.style = DAVIT_HUD_HEADING, .label = heading});
    DAVIT_VALUE_EACH(row, davit_values_list(params, "lines")) {
        davit_hud_line line = line_of(row->as.items);
        (void)print(self, &line);
    }
    if (source) (void)davit_event_send(self->scope, DAVIT_NO_ACTOR, source, NULL);
}

static davit_status render(void *instance, davit_hud_renderer draw, void *user) {
    hud *self = instance;
    if (!draw) return davit_fail(self->scope, "the HUD needs a function to draw with");
    if (self->draw) return davit_fail(self->scope, "the HUD is already being rendered");
    item slots[DAVIT_FOUND_LIMIT], widgets[DAVIT_FOUND_LIMIT];
    const item *slots_end = slots + items_sorted(self, self->slot, slots);
    const item *widgets_end = widgets + items_sorted(self, self->widget, widgets);

    self->draw = draw;
    self->user = user;
    for (const item *slot = slots; slot < slots_end; slot++) {
        if (!slot_shows(slot, slots_end)) continue;
        self->anchor = (davit_hud_anchor)anchor_find(slot->place);
        for (const item *widget = widgets; widget < widgets_end; widget++)
            if (davit_text_equal(widget->place, slot->name)) widget_render(self, widget);
    }
    self->draw = NULL;
    return DAVIT_OK;
}

static davit_status place(davit_scope scope, davit_class of, item at, const davit_value *params) {
    const davit_value *fields =
        DAVIT_VALUES(davit_value_text("name", at.name), davit_value_text("place", at.place),
                     davit_value_i32("rank", at.rank));
    davit_spawn_desc spawn = {.of = of,
                              .components = DAVIT_VALUES(davit_value_list("Placement", fields))};
    davit_actor actor;
    DAVIT_TRY(davit_class_room(scope, of, "slots, and as many widgets"));
    DAVIT_TRY(davit_actor_spawn(scope, spawn, &actor));
    placement *placed = davit_component_named(scope, actor, "Placement", sizeof *placed);
    if (placed) placed->params = params;
    return DAVIT_OK;
}

static davit_status add_layout(davit_scope scope, const hud *self, const davit_value *layout) {
    DAVIT_VALUE_EACH(slot, davit_values_list(layout, "slots")) {
        item at = {.name = davit_values_text(slot->as.items, "name", NULL),
                   .place = davit_values_text(slot->as.items, "anchor", NULL),
                   .rank = (int32_t)davit_values_number(layout, "layer", 0)};
        if (anchor_find(at.place) < 0)
            return davit_fail(scope, "the anchor \"%s\" is not left, right, top, bottom or centre",
                              at.place);
        DAVIT_TRY(place(scope, self->slot, at, NULL));
    }
    return DAVIT_OK;
}

static davit_status add_widget(davit_scope scope, const hud *self, const davit_value *widget) {
    item at = {.name = davit_values_text(widget, "name", NULL),
               .place = davit_values_text(widget, "slot", NULL),
               .rank = (int32_t)davit_values_number(widget, "order", 0)};
    return place(scope, self->widget, at, widget);
}

static davit_status add_widgets(const davit_action *action) {
    const hud *self = davit_world_state(action->scope);
    DAVIT_VALUE_EACH(layout, davit_values_list(action->params, "layouts")) {
        DAVIT_TRY(add_layout(action->scope, self, layout->as.items));
    }
    DAVIT_VALUE_EACH(widget, davit_values_list(action->params, "widgets")) {
        DAVIT_TRY(add_widget(action->scope, self, widget->as.items));
    }
    return DAVIT_OK;
}

static const davit_hud_functions functions = {render, print};
static const davit_function script_functions[] = {{"print", "...", NULL, print_for_script}, {0}};

static davit_status describe(davit_scope feature) {
    DAVIT_TRY(DAVIT_COMPONENT(feature, placement, .name = "Placement",
                              DAVIT_FIELDS(DAVIT_NAME(placement, name, NULL),
                                           DAVIT_NAME(placement, place, NULL),
                                           DAVIT_I32(placement, rank, 0))));
    const davit_param_desc name = DAVIT_PARAM("name", TEXT, DAVIT_PARAM_REQUIRED);
    const davit_param_desc slots =
        DAVIT_RECORD("slots", DAVIT_PARAM_REQUIRED | DAVIT_PARAM_LIST, name,
                     DAVIT_PARAM("anchor", TEXT, DAVIT_PARAM_REQUIRED));
    const davit_param_desc lines =
        DAVIT_RECORD("lines", DAVIT_PARAM_LIST, DAVIT_PARAM("label", TEXT, 0),
                     DAVIT_PARAM("value", TEXT, 0), DAVIT_PARAM("colour", TEXT, 0));
    davit_action_desc action = {
        .name = "add_widgets",
        .activating = add_widgets,
        DAVIT_PARAMS(DAVIT_RECORD("layouts", DAVIT_PARAM_LIST, DAVIT_PARAM("layer", I32, 0), slots),
                     DAVIT_RECORD("widgets", DAVIT_PARAM_LIST, name,
                                  DAVIT_PARAM("slot", TEXT, DAVIT_PARAM_REQUIRED),
                                  DAVIT_PARAM("order", I32, 0), DAVIT_PARAM("heading", TEXT, 0),
                                  lines, DAVIT_PARAM("source", TEXT, 0)))};
    return davit_action_define(feature, action);
}

static davit_status activate(davit_scope feature) {
    hud *self = davit_world_state(feature);
    self->scope = feature;
    DAVIT_TRY(davit_class_find(feature, "HudSlot", &self->slot));
    DAVIT_TRY(davit_class_find(feature, "HudWidget", &self->widget));
    DAVIT_TRY(davit_type_find(feature, "Placement", sizeof(placement), &self->placement));
    DAVIT_TRY(davit_functions_offer(feature, "hud", script_functions, self, NULL));
    return davit_service_publish(feature, "hud", 1, (davit_service){&functions, self}, NULL);
}

DAVIT_PLUGIN(.world_state = {.size = sizeof(hud)}, .on_register = describe, .on_activate = activate)
