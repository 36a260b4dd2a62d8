#include "tools/cli/passed_over.h"

#include "inspect/inspect.h"

#include <stdlib.h>
#include <string.h>

struct copy {
    char *feature, *folder;
    char *version; /* NULL if it is broken */
    bool is_said;
};

/* The features that are in several folders, as the experiences of one folder find them. */
struct duplicates {
    char *beside; /* that folder; "" for a world without an experience */
    struct copy *copies;
    size_t count;
};

static void add_copy(void *user, const char *feature, const char *folder, const char *version) {
    struct duplicates *found = user;
    struct copy *copy = ARRAY_TRY_ADD(found->copies, found->count);
    if (copy)
        *copy = (struct copy){.feature = text_copy(feature),
                              .folder = text_copy(folder),
                              .version = version ? text_copy(version) : NULL};
}

static void duplicates_free(struct duplicates *found) {
    for (size_t i = 0; i < found->count; i++) {
        free(found->copies[i].feature);
        free(found->copies[i].folder);
        free(found->copies[i].version);
    }
    free(found->copies);
    free(found->beside);
}

/* NULL for want of memory; a later call makes up for it. */
static struct duplicates *duplicates_of(struct passed_over *passed_over, davit_scope world) {
    davit_experience_info info = {0};
    davit_experience_describe(world, &info);
    const char *path = info.path ? info.path : "";
    size_t length = (size_t)(basename(path) - path);
    for (size_t i = 0; i < passed_over->count; i++) {
        struct duplicates *known = &passed_over->searches[i];
        if (strlen(known->beside) == length && !strncmp(known->beside, path, length)) return known;
    }
    struct duplicates found = {.beside = text_format("%.*s", (int)length, path)}, *kept = NULL;
    if (!davit_inspect_duplicates(world, add_copy, &found) && !shortage_has_come())
        kept = ARRAY_TRY_ADD(passed_over->searches, passed_over->count);
    if (kept)
        *kept = found;
    else
        duplicates_free(&found);
    return kept;
}

struct telling {
    struct session *session;
    struct words *said;
    struct copy *copy;
};

static bool is_stock(const struct session *session, const char *folder) {
    char *plugins = text_format("%s/plugins", session->stock), *parent = text_folder(folder);
    char *real = plugins ? realpath(plugins, NULL) : NULL;
    bool is_in = real && parent && !strcmp(real, parent);
    free(real);
    free(parent);
    free(plugins);
    return is_in;
}

/* What a stock feature hides is mostly its own source, as at the top of a checkout. */
static void tell(void *user, const char *feature, const char *folder, const char *version) {
    const struct telling *telling = user;
    struct copy *copy = telling->copy;
    if (!strcmp(copy->folder, folder)) return;
    copy->is_said = true;
    for (size_t i = 0; i < telling->said->count; i++) {
        if (!strcmp(telling->said->items[i], copy->folder)) return;
    }
    words_add(telling->said, copy->folder);
    const bool is_source =
        copy->version && !strcmp(copy->version, version) && is_stock(telling->session, folder);
    session_log(telling->session, is_source ? DAVIT_LOG_DEBUG : DAVIT_LOG_INFO,
                "feature '%s': using %s in %s, and passing over %s in %s", feature, version, folder,
                copy->version ? copy->version : "a broken one", copy->folder);
}

void passed_over_tell(struct passed_over *passed_over, struct session *session) {
    for (size_t i = 0; i < session->world_count; i++) {
        davit_scope world = session->worlds[i].scope;
        struct duplicates *found = duplicates_of(passed_over, world);
        for (size_t j = 0; found && j < found->count; j++) {
            struct copy *copy = &found->copies[j];
            if (!copy->is_said)
                davit_inspect_origin(world, copy->feature, tell,
                                     &(struct telling){session, &passed_over->said, copy});
        }
    }
}

void passed_over_free(struct passed_over *passed_over) {
    for (size_t i = 0; i < passed_over->count; i++) duplicates_free(&passed_over->searches[i]);
    free(passed_over->searches);
    words_free(&passed_over->said);
}
