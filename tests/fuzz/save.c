/* Loads a save into a running world, plays on, and saves that. The seeds are made as the target
 * starts. */
#include "sandbox.h"

#include "inspect/inspect.h"
#include "save/format.h"

#include <davit/save.h>

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static davit_host *host_with(const char *experience, davit_scope *world) {
    davit_host *host = NULL;
    require(!davit_host_create(sandbox_host_desc(), &host));
    require(!davit_world_create(host, NULL, world));
    require(!davit_experience_switch(*world, experience) && !davit_host_settle(host, 0));
    return host;
}

static bool write_to(void *file, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, file) == size;
}

static void save_into(FILE *file, davit_scope world, const davit_value *notes) {
    require(file);
    require(!davit_world_save(
        world, DAVIT_DESC(davit_save_desc, .write = write_to, .user = file, .notes = notes)));
    require(fclose(file) == 0);
}

/* Leaves one of each sort of thing that play can. */
static davit_actor play(davit_scope world) {
    davit_spawn_desc desc = {0};
    davit_scope raid, link;
    davit_actor cart, trailer;
    davit_field load;
    require(!davit_feature_activate(world, "lamps") && !davit_scope_open(world, "raid", &raid));
    require(!davit_class_find(world, "Cart", &desc.of) && !davit_actor_spawn(raid, desc, &cart));
    desc.owner = cart;
    require(!davit_actor_spawn(world, desc, &trailer));
    require(!davit_link_open(raid, cart, trailer, &link));
    require(!davit_fact_state(link, cart, "crewed", NULL));
    require(!davit_tag_add(world, trailer, "red", NULL) && !davit_setting_set(world, "pace", 2));
    require(!davit_init_join(world, cart, "driver", NULL));
    require(!davit_component_request(
        world, (davit_request_desc){.actor = trailer, .type = "Fuel", .priority = 2}, NULL));
    require(!davit_field_find(world, "Body.load", &load));
    const davit_value *notes = DAVIT_VALUES(davit_value_actor("for", cart));
    require(!davit_field_set(world, cart, load,
                             davit_value_list(NULL, DAVIT_VALUES(davit_value_list(NULL, notes)))));
    desc.flags = DAVIT_SPAWN_DEFERRED;
    require(!davit_actor_spawn(raid, desc, NULL));
    require(!davit_event_queue(world, cart, davit_name_intern(world, "bell"), notes));
    return cart;
}

static void make_seed(const char *experience, const char *path) {
    davit_scope world;
    davit_host *host = host_with(experience, &world);
    davit_actor cart = play(world);
    require(!davit_host_settle(host, 0));
    save_into(fopen(path, "w"), world, DAVIT_VALUES(davit_value_actor("for", cart)));
    require(!davit_host_destroy(host));
}

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count, (void)arguments;
    make_seed("day", FUZZ_CORPUS "/day");
    make_seed("night", FUZZ_CORPUS "/night");
    return 0;
}

/* A copy whose size and checksum are right, or most mutations would get no further than those. */
static uint8_t *mend(const uint8_t *data, size_t *size) {
    size_t given = *size;
    struct checksum checksum = {0};
    *size = given < SAVE_BLOCK ? given : (given + SAVE_BLOCK - 1) / SAVE_BLOCK * SAVE_BLOCK;
    uint8_t *bytes = calloc(*size + !*size, 1);
    require(bytes);
    memcpy(bytes, data, given);
    if (*size < SAVE_BLOCK) return bytes;
    checksum_add(&checksum, bytes + SAVE_BLOCK, *size - SAVE_BLOCK);
    little_endian_store(bytes + HEADER_SIZE, *size, sizeof(uint64_t));
    little_endian_store(bytes + HEADER_CHECKSUM, checksum_result(&checksum), sizeof(uint64_t));
    return bytes;
}

static void see_open(void *depth, const char *key, bool is_list) {
    (void)key, (void)is_list;
    ++*(int *)depth;
}

static void see_close(void *depth) {
    require((*(int *)depth)-- > 0);
}

static void see_leaf(void *depth, const char *key, const char *text, bool is_text) {
    (void)key;
    require(*(int *)depth > 0 && (strlen(text) > 0 || is_text));
}

static void dump(davit_host *host, const uint8_t *bytes, size_t size) {
    char path[PATH_MAX];
    int depth = 0;
    snprintf(path, sizeof path, "%s/save", sandbox_scratch());
    FILE *file = fdopen(open(path, O_WRONLY | O_CREAT | O_EXCL, 0600), "w");
    require(file && write_to(file, bytes, size) && fclose(file) == 0);
    davit_inspect_save(host, path,
                       &(struct davit_tree_visitor){see_open, see_close, see_leaf, &depth});
    require(depth == 0);
    sandbox_empty_scratch();
}

static davit_status load(davit_scope world, const void *bytes, size_t size) {
    return davit_world_load(world, DAVIT_DESC(davit_load_desc, .bytes = bytes, .byte_count = size));
}

/* Whatever has loaded can be saved, with its parked data, and that loads too. */
static void go_on(davit_host *host, davit_scope world) {
    char *bytes;
    size_t size;
    require(!davit_host_tick(host, 0.1));
    save_into(open_memstream(&bytes, &size), world, NULL);
    davit_status status = load(world, bytes, size);
    require(!status || status == DAVIT_LIMIT);
    free(bytes);
    davit_feature_activate(world, "lamps");
    require(!davit_host_tick(host, 0.1));
}

void fuzz_one(const uint8_t *data, size_t size) {
    davit_scope world;
    davit_host *host = host_with("day", &world);
    uint64_t before, after;
    uint8_t *bytes = mend(data, &size);
    dump(host, bytes, size);
    require(!davit_world_hash(world, &before));
    davit_status status = load(world, bytes, size);
    free(bytes);
    if (status)
        require(*davit_error(world) && !davit_world_hash(world, &after) && after == before);
    else
        go_on(host, world);
    require(!davit_host_destroy(host));
}
