/* Sums make the hash independent of order. An actor has no name, so a reference to one is hashed as
 * what that actor is like, which takes in what its own neighbours are like, and so on. */
#include "snapshot/hash.h"

#include "base/hash.h"
#include "base/names.h"
#include "base/store.h"
#include "snapshot/visitor.h"
#include "world/actor/hierarchy.h"

/* Two actors are told apart by any difference within this many references of them. */
enum { ROUNDS = 16 };
enum { OWNER_ROLE = 1, ROOT_ROLE };

/* An actor at either end of a reference. */
struct vertex {
    uint64_t likeness, heard;
    uint32_t leader; /* leads, through others, to one vertex of all that are connected with it */
};

struct edge {
    uint32_t from, to;
    uint64_t role;
};

struct graph {
    struct map numbers; /* of the vertices, from 1, by handle */
    VEC(struct vertex) vertices;
    VEC(struct edge) edges;
    davit_status status;
};

struct hasher {
    struct base *base;
    struct graph *graph; /* NULL to leave the references out */
    struct row row;
    uint64_t role; /* of the field at hand */
    uint64_t actor, world;
};

static davit_status vertex_of(struct graph *graph, struct row row, uint32_t *index) {
    struct base *base = row_world(row)->base;
    uint32_t number = map_get_number(&graph->numbers, row_actor(row).id);
    *index = number ? number - 1 : graph->vertices.count;
    if (number) return DAVIT_OK;
    TRY(VEC_PUSH(base, &graph->vertices, (struct vertex){actor_hash(row), 0, *index}));
    return map_put_number(base, &graph->numbers, row_actor(row).id, *index + 1);
}

static davit_status add_edge(struct graph *graph, struct row from, struct row to, uint64_t role) {
    struct edge edge = {.role = role};
    TRY(vertex_of(graph, from, &edge.from));
    TRY(vertex_of(graph, to, &edge.to));
    return VEC_PUSH(row_world(from)->base, &graph->edges, edge);
}

/* A child that carries a component goes by that type, on the actor that it is carried for. */
static uint64_t hash_reference(struct hasher *hasher, uint64_t role, struct row target) {
    if (!target.page || row_has(target, ROW_DEAD)) return 0;
    const struct table *table = target.page->table;
    const struct definition *what =
        table->carried ? &table->carried->definition : &table->class->definition;
    uint64_t hash = hash_pair(role, name_hash(hasher->base, what->qualified));
    struct graph *graph = hasher->graph;
    target = actor_bearer(target);
    if (graph && !graph->status && target.page && row_world(target) == row_world(hasher->row) &&
        target.page->table->class->receiver)
        graph->status = add_edge(graph, hasher->row, target, hash);
    return hash;
}

static void begin_actor(void *user, struct row row, struct row owner, struct row root) {
    struct hasher *hasher = user;
    hasher->row = row;
    hasher->actor = name_hash(hasher->base, row.page->table->class->definition.qualified) +
                    hash_reference(hasher, OWNER_ROLE, owner) +
                    hash_reference(hasher, ROOT_ROLE, root);
}

static void add_component(void *user, const struct type *type) {
    struct hasher *hasher = user;
    hasher->actor += hash_mix(name_hash(hasher->base, type->definition.qualified));
}

static uint64_t hash_item(void *user, uint64_t place, davit_actor actor) {
    struct hasher *hasher = user;
    return hash_reference(
        hasher, hash_pair(hasher->role, place),
        directory_find_living(&row_world(hasher->row)->runtime->directory, actor));
}

static uint64_t hash_value(struct hasher *hasher, const struct field_state *state) {
    if (state->field->kind == DAVIT_KIND_ACTOR)
        return hash_reference(hasher, hasher->role, state->target);
    const struct stored *list =
        state->field->item ? store_find_in(hasher->base, DAVIT_KIND_LIST, state->value) : NULL;
    return list && list->has_actors
               ? values_hash(hasher->base, list->value, &(struct actor_hasher){hash_item, hasher})
               : field_hash(hasher->base, state->field, state->value);
}

static void add_field(void *user, const struct field_state *state) {
    struct hasher *hasher = user;
    hasher->role = hash_pair(name_hash(hasher->base, state->type->definition.qualified),
                             name_hash(hasher->base, state->field->name));
    hasher->actor += hash_pair(hasher->role, hash_value(hasher, state));
}

static void add_label(void *user, const struct label *label) {
    struct hasher *hasher = user;
    hasher->actor +=
        hash_pair(label->entry.kind == &fact_kind, name_hash(hasher->base, label->name));
}

static void end_actor(void *user) {
    struct hasher *hasher = user;
    hasher->world += hash_mix(hasher->actor);
}

static void add_setting(void *user, const struct setting_state *state) {
    struct hasher *hasher = user;
    uint64_t seed = name_hash(hasher->base, state->name) + state->rest;
    hasher->world += hash_mix(hash_bytes(seed, state->values, sizeof state->values));
}

static void add_stream(void *user, davit_name feature, uint64_t state) {
    struct hasher *hasher = user;
    hasher->world += hash_pair(name_hash(hasher->base, feature), state);
}

static struct visitor visitor_of(struct hasher *hasher) {
    return (struct visitor){.user = hasher,
                            .actor = begin_actor,
                            .component = add_component,
                            .field = add_field,
                            .label = add_label,
                            .actor_done = end_actor,
                            .setting = add_setting,
                            .stream = add_stream};
}

uint64_t actor_hash(struct row row) {
    struct hasher hasher = {.base = row_world(row)->base};
    struct visitor visitor = visitor_of(&hasher);
    visit_actor(row, &visitor);
    return hasher.world;
}

static struct vertex *leader_of(struct vertex *all, uint32_t index) {
    while (all[index].leader != index) index = all[index].leader = all[all[index].leader].leader;
    return &all[index];
}

/* Each set of connected actors is summed by itself, or two rings would be like one of both. */
static uint64_t graph_hash(struct graph *graph) {
    struct vertex *all = graph->vertices.items;
    for (unsigned round = 0; round < ROUNDS; round++) {
        VEC_EACH(edge, &graph->edges) {
            all[edge->from].heard += hash_pair(edge->role, all[edge->to].likeness);
            all[edge->to].heard += hash_pair(~edge->role, all[edge->from].likeness);
        }
        VEC_EACH(vertex, &graph->vertices)
            *vertex =
                (struct vertex){hash_pair(vertex->likeness, vertex->heard), 0, vertex->leader};
    }
    VEC_EACH(edge, &graph->edges) {
        uint32_t leader = leader_of(all, edge->to)->leader;
        leader_of(all, edge->from)->leader = leader;
    }
    VEC_EACH(vertex, &graph->vertices) leader_of(all, vertex->leader)->heard += vertex->likeness;
    uint64_t hash = 0;
    VEC_EACH(vertex, &graph->vertices) hash += hash_mix(vertex->heard); /* 0 but for a leader */
    return hash;
}

davit_status world_hash(const struct world *world, uint64_t *hash) {
    struct graph graph = {0};
    struct hasher hasher = {.base = world->base, .graph = &graph};
    struct visitor visitor = visitor_of(&hasher);
    visit_world(world, &visitor);
    if (!graph.status) *hash = hash_pair(hasher.world, graph_hash(&graph));
    map_free(world->base, &graph.numbers);
    VEC_FREE(world->base, &graph.vertices);
    VEC_FREE(world->base, &graph.edges);
    return graph.status;
}
