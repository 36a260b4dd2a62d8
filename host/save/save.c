#include "save/save.h"

#include "base/values.h"
#include "experience/host.h"
#include "experience/quarantine.h"
#include "os/path.h"
#include "os/replace.h"
#include "replication/server.h"
#include "save/capture.h"
#include "save/handover.h"
#include "save/report.h"
#include "save/restore.h"
#include "world/setting.h"

static davit_status check_role(const struct world *world) {
    return world->role == DAVIT_CLIENT ? fail(world->base, DAVIT_WRONG_ROLE,
                                              "the world is a client, whose state is its server's")
                                       : DAVIT_OK;
}

struct sink {
    struct base *base;
    const davit_save_desc *desc;
};

static davit_status write_to_sink(void *user, const void *bytes, size_t size) {
    const struct sink *sink = user;
    return sink->desc->write(sink->desc->user, bytes, size)
               ? DAVIT_OK
               : fail(sink->base, DAVIT_IO, "the game's `write` has refused it");
}

static davit_status write_to_file(void *file, const void *bytes, size_t size) {
    return replacement_write(file, bytes, size);
}

static davit_status write_out(struct writer *writer, const davit_save_desc *desc) {
    struct base *base = writer->state.base;
    struct replacement file;
    TRY(writer->state.status);
    if (!desc->path) return writer_finish(writer, write_to_sink, &(struct sink){base, desc});
    davit_status status = replacement_begin(base, desc->path, &file);
    return replacement_finish(&file, status ? status : writer_finish(writer, write_to_file, &file));
}

static void warn_of_sidelined(const struct world *world) {
    SIDELINED_EACH(module, world->active_set->features) {
        if ((quarantine_is_wanted(module, world) || quarantine_needs(module, world)) &&
            !restore_has_parked(world, module->contributor.name))
            base_log(world->base, DAVIT_LOG_WARNING, DAVIT_ABSENT, module_name(module),
                     "the feature '%s' is out until it is reloaded, so the save lacks the data "
                     "that it had",
                     module_name(module));
    }
}

davit_status world_save(struct world *world, const davit_save_desc *desc) {
    struct base *base = world->base;
    struct writer writer;
    writer_init(&writer, base);
    davit_status status = check_role(world);
    if (!status && !values_measure(DAVIT_VALUES(davit_value_list(NULL, desc->notes))))
        status = fail(base, DAVIT_LIMIT, "its notes nest too deep");
    dispatch_enter(world->ledger, "save", (davit_name){0});
    if (!status) capture_world(&writer, world, desc->notes);
    if (!status) status = write_out(&writer, desc);
    writer_free(&writer);
    if (!status) warn_of_sidelined(world);
    if (status && desc->path) error_prefix(base, "cannot save to '%.400s'", desc->path);
    if (status && !desc->path) error_prefix(base, "cannot save");
    dispatch_leave(world->ledger);
    return status;
}

struct load {
    davit_host *host;
    struct world *old, *world;
    const davit_load_desc *desc;
    struct save save;
    struct restoration *restoration;
    struct handover handover;
    struct load_report report;
    bool parks;
};

/* Where it was; or else by the name of its file, as a switch would find that, or beside the save.
 */
static davit_status find_experience(const struct load *load, const char *saved, char **path) {
    struct base *base = load->old->base;
    const struct experience *running = load->old->running->experience;
    const char *const *folders = load->host->features.experience_paths;
    *path = mem_copy_text(base, path_exists(saved) ? saved : path_leaf(saved));
    if (!*path) return DAVIT_NO_MEMORY;
    if (path_exists(saved)) return DAVIT_OK;
    char *name = *path;
    if (path_has_suffix(name, ".json")) *strrchr(name, '.') = '\0';
    davit_status status =
        experience_locate(base, name, experience_path_now(running), folders, path);
    if (status == DAVIT_UNKNOWN_NAME && load->desc->path)
        status = experience_locate(base, name, load->desc->path, folders, path);
    mem_free(base, name);
    return status ? fail_within(base, status, "its experience is no longer at %.400s", saved)
                  : DAVIT_OK;
}

static davit_status switch_experience(const struct load *load) {
    const struct save *save = &load->restoration->save;
    const char *saved = saved_text(save, save->world->value);
    char *path;
    if (!saved) return DAVIT_OK;
    TRY(find_experience(load, saved, &path));
    davit_status status = queue_switch(&load->host->queue, load->world, path);
    mem_free(load->old->base, path);
    return status ? status : queue_make_first(&load->host->queue, load->world, CHANGE_SWITCH, NULL);
}

/* Holds are made again after the switch, and one by one. A provider has to count from the start. */
static davit_status expect_providers(const struct load *load) {
    const struct save *save = &load->restoration->save;
    VEC_EACH(entry, &save->entries) {
        if (entry->sort == SAVED_FEATURE &&
            entry->feature.condition == FEATURE_WAS_UNLISTED_PROVIDER)
            TRY(VEC_PUSH(load->old->base, &load->world->active_set->expected,
                         save->scopes.items[entry->scope].step.label));
    }
    return DAVIT_OK;
}

static davit_status restore(struct load *load) {
    TRY(expect_providers(load));
    TRY(restore_begin(load->restoration));
    TRY(handover_copy(&load->handover, false));
    TRY(switch_experience(load));
    TRY(handover_copy(&load->handover, false));
    TRY(restore_finish(load->restoration));
    TRY(handover_copy(&load->handover, true));
    VEC_FREE(load->old->base, &load->world->active_set->expected);
    return restore_check(load->restoration);
}

static davit_status build(struct load *load) {
    struct base *base = load->old->base;
    bool purges = load->desc->flags & DAVIT_LOAD_PURGE;
    TRY(restoration_create(load->world, &load->save, &load->restoration));
    load->restoration->is_load = true;
    davit_status status = restore(load);
    restore_end(load->restoration, !status);
    TRY(status);
    load->parks = !purges && restore_has_leftovers(load->restoration);
    if (load->parks) TRY(save_own_bytes(base, &load->restoration->save));
    TRY(server_prepare_replacement(load->old));
    return report_load(&load->report, load->restoration, purges);
}

static void take_over(struct load *load) {
    if (load->parks) {
        restore_park(load->restoration);
        load->restoration = NULL;
    }
    queue_hand_over(&load->host->queue, load->old);
    handover_exchange(&load->handover);
    host_empty_world(load->host, load->old);
    handover_move(&load->handover);
    handover_exchange(&load->handover);
    server_hand_over(load->old);
    settings_tell_game(load->world, load->old);
    host_free_world(load->old);
}

static davit_status replace(struct load *load) {
    struct runtime *runtime = &load->host->runtime;
    uint64_t serial = runtime->serial;
    bool should_quit = runtime->should_quit;
    struct fault fault = {0};
    TRY(host_add_replacement(load->host, load->old));
    load->world = load->old->replacement;
    davit_status status = handover_prepare(&load->handover, load->old);
    bool is_exchanged = !status;
    if (is_exchanged) handover_exchange(&load->handover);
    fault_keep(&fault, runtime->base, status ? status : build(load));
    if (!fault.status) {
        take_over(load);
        return DAVIT_OK;
    }
    host_empty_world(load->host, load->world);
    if (is_exchanged) handover_exchange(&load->handover);
    host_free_world(load->world);
    queue_withdraw_since(&load->host->queue, serial);
    runtime->should_quit = should_quit;
    return fault_raise(&fault, runtime->base);
}

davit_status world_load(struct world *world, const davit_load_desc *desc) {
    struct base *base = world->base;
    struct ledger *ledger = world->ledger;
    struct load load = {.host = host_of_world(world), .old = world, .desc = desc};
    davit_status status = check_role(world);
    if (!status)
        status = desc->path ? save_read_file(base, desc->path, &load.save)
                            : save_read(base, desc->bytes, desc->byte_count, &load.save);
    if (!status) status = replace(&load);
    save_free(base, &load.save);
    restoration_free(load.restoration);
    handover_free(&load.handover, base);
    dispatch_enter(ledger, "load", (davit_name){0});
    if (!status) report_tell(&load.report, desc);
    dispatch_leave(ledger);
    report_free(&load.report);
    if (status && desc->path) return fail_within(base, status, "cannot load '%.400s'", desc->path);
    return status ? fail_within(base, status, "cannot load the save") : DAVIT_OK;
}
