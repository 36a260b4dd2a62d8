#include "world/stream.h"

#include "base/hash.h"
#include "base/names.h"

davit_status stream_open(struct origin *origin, const struct origin *shared) {
    struct world *world = origin->world;
    struct stream *stream = shared ? shared->stream : NULL;
    if (!stream) {
        stream = mem_alloc(world->base, sizeof *stream);
        if (!stream) return DAVIT_NO_MEMORY;
        stream->name = origin->holder->name;
        list_append(&world->streams, &stream->in_world);
    }
    stream->users++;
    origin->stream = stream;
    return DAVIT_OK;
}

void stream_close(struct origin *origin) {
    struct stream *stream = origin->stream;
    origin->stream = NULL;
    if (!stream || --stream->users) return;
    list_remove(&stream->in_world);
    mem_free(origin->world->base, stream);
}

/* An action of an experience has none, since a switch keeps it under the name of whichever listed
 * it first. It draws from that of the feature that defined its type. */
static struct stream *stream_of(const struct origin *origin) {
    if (origin->stream) return origin->stream;
    const struct origin *code = contributor_origin(origin->code, origin->world->index);
    return code && code->stream ? code->stream : &origin->world->game_stream;
}

uint64_t stream_state(const struct world *world, const struct stream *stream) {
    return random_skip(hash_pair(hash_mix(world->seed), name_hash(world->base, stream->name)),
                       stream->draws.at);
}

static void before_draw(struct world *world, struct draws *draws) {
    uint32_t epoch = world_touch(world);
    if (epoch && draws->before.epoch != epoch)
        draws->before = (struct draws_before){.at = draws->at, .epoch = epoch};
    if (epoch && !world->ledger->recording) draws->before.has_play_drawn = true;
}

uint64_t stream_draw(const struct origin *origin) {
    struct stream *stream = stream_of(origin);
    before_draw(origin->world, &stream->draws);
    uint64_t state = stream_state(origin->world, stream);
    stream->draws.at++;
    return random_next(&state);
}

uint64_t world_draw(struct world *world) {
    before_draw(world, &world->random);
    return random_next(&world->random.at);
}

static void take_back(const struct world *world, struct draws *draws) {
    if (draws->before.epoch == world->ledger->epoch && !draws->before.has_play_drawn)
        draws->at = draws->before.at;
}

void streams_take_back(struct world *world) {
    take_back(world, &world->random);
    LIST_EACH(struct stream, stream, &world->streams, in_world) take_back(world, &stream->draws);
}
