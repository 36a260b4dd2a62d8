#include "tools/soak/target.h"

#include "inspect/inspect.h"
#include "inspect/probe.h"
#include "tools/child.h"
#include "tools/folders.h"
#include "tools/session.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LOOKUP_SECONDS = 60 };
enum {
    SAYS_NAME = 'n',
    SAYS_EXPERIENCE = 'x', /* its file */
    SAYS_FEATURE = 'f',    /* it names one after all, so what was said before does not count */
    SAYS_PEER = 'p',
    SAYS_STAND_IN = 's',
    SAYS_ERROR = 'e'
};

static void add_path(struct words *paths, const char *path) {
    char *absolute = realpath(path, NULL);
    bool is_new = absolute;
    for (size_t i = 0; is_new && i < paths->count; i++)
        is_new = strcmp(paths->items[i], absolute) != 0;
    if (is_new) words_add(paths, absolute);
    free(absolute);
}

static void add_paths(struct words *paths, const struct words *more) {
    for (size_t i = 0; i < more->count; i++) add_path(paths, more->items[i]);
}

static void target_free(struct target *target) {
    free(target->name);
    free(target->file);
    free(target->error);
    words_free(&target->paths);
    words_free(&target->peers);
    words_free(&target->stand_ins);
}

static bool is_same(const struct target *a, const struct target *b) {
    return a->is_experience == b->is_experience && !word_compare(a->name, b->name) &&
           (!a->file || !b->file || !strcmp(a->file, b->file));
}

static void keep(struct targets *targets, struct target *target) {
    for (size_t i = 0; i < targets->count; i++) {
        if (!is_same(&targets->items[i], target)) continue;
        target_free(target);
        return;
    }
    *ARRAY_ADD(targets->items, targets->count) = *target;
}

/* Looking a target up needs the game's set-up, so like all of the game's code it runs in a child.
 */
struct lookup {
    const struct invocation *call;
    const char *operand;
    bool is_folder;
    struct target target;
    FILE *to_parent;
};

static void tell(const struct lookup *lookup, char subject, const char *text) {
    child_tell(lookup->to_parent, subject, "%s", text);
}

static void tell_experience(void *lookup, const char *name, const char *path) {
    tell(lookup, SAYS_NAME, name);
    tell(lookup, SAYS_EXPERIENCE, path);
}

static void tell_feature(void *lookup, const char *name, const char *required) {
    if (!required) tell(lookup, SAYS_PEER, name);
}

static void tell_stand_in(void *lookup, const char *name, const char *required,
                          const char *provider) {
    (void)name;
    child_tell(((struct lookup *)lookup)->to_parent, SAYS_STAND_IN, "%s:%s", required, provider);
}

static void tell_finding(void *lookup, const struct davit_finding *finding) {
    if (finding->level == DAVIT_LOG_ERROR) tell(lookup, SAYS_ERROR, finding->message);
}

static int look_up_name(struct lookup *lookup, davit_host *host) {
    struct davit_plan_visitor visitor = {.experience = tell_experience,
                                         .feature = tell_feature,
                                         .stand_in = tell_stand_in,
                                         .finding = tell_finding,
                                         .user = lookup};
    davit_status status =
        davit_inspect_plan(host, lookup->operand, NULL, DAVIT_STANDALONE, &visitor);
    if (!status) return 0;
    tell(lookup, SAYS_ERROR, davit_error(davit_host_scope(host)));
    davit_feature_info feature;
    if (davit_feature_describe(davit_host_scope(host), lookup->operand, &feature))
        return (int)status;
    tell(lookup, SAYS_FEATURE, feature.name);
    return 0;
}

static int look_up(void *user, FILE *to_parent) {
    struct lookup *lookup = user;
    lookup->to_parent = to_parent;
    struct session *session = session_open(lookup->call, NULL);
    if (!session) return DAVIT_FAILED;
    const char *name = "";
    int status = lookup->is_folder
                     ? (int)davit_probe_identify(session->host, lookup->operand, &name)
                     : look_up_name(lookup, session->host);
    if (lookup->is_folder)
        tell(lookup, status ? SAYS_ERROR : SAYS_NAME, status ? session_error(session) : name);
    session_close(session);
    return status;
}

static void keep_first(char **kept, const char *text) {
    if (!*kept) *kept = text_copy(text);
}

static void hear(void *user, char subject, const char *text) {
    struct target *target = &((struct lookup *)user)->target;
    switch (subject) {
    case SAYS_NAME: keep_first(&target->name, text); break;
    case SAYS_EXPERIENCE:
        target->is_experience = true;
        keep_first(&target->file, text);
        break;
    case SAYS_FEATURE:
        target_free(target);
        *target = (struct target){.name = text_copy(text)};
        break;
    case SAYS_PEER: words_add(&target->peers, text); break;
    case SAYS_STAND_IN: words_add_new(&target->stand_ins, text); break;
    case SAYS_ERROR: keep_first(&target->error, text); break;
    default: break;
    }
}

static struct target find_target(const struct invocation *call, const char *operand,
                                 bool is_folder) {
    struct lookup lookup = {.call = call, .operand = operand, .is_folder = is_folder};
    struct child_result result = child_run(&(struct child_desc){
        .work = look_up, .hear = hear, .user = &lookup, .timeout = LOOKUP_SECONDS});
    struct target target = lookup.target;
    target.status = result.end == CHILD_RETURNED ? (davit_status)result.code : DAVIT_FAILED;
    if (!target.name) target.name = text_copy(operand);
    if (is_folder) target.file = realpath(operand, NULL);
    if (target.status && !target.error)
        target.error = text_format("the game's set-up %s",
                                   result.end == CHILD_RETURNED ? "failed" : result.text);
    return target;
}

/* `tree` is the folder in whose packs it was found, or NULL. */
static void add_folder(struct targets *targets, const struct invocation *call, const char *folder,
                       const char *tree) {
    struct target target = find_target(call, folder, true);
    char *siblings = text_folder(target.file ? target.file : folder);
    add_path(&target.paths, siblings);
    add_paths(&target.paths, &call->paths);
    char *root = pack_root(folder, tree);
    if (root) add_path(&target.paths, root);
    free(root);
    free(siblings);
    keep(targets, &target);
}

static void add_named(struct targets *targets, const struct invocation *call, const char *operand) {
    struct target target = find_target(call, operand, false);
    add_paths(&target.paths, &call->paths);
    if (target.is_experience && !target.status) {
        char *folder = text_folder(target.file);
        char *plugins = text_format("%s/../plugins", folder);
        add_path(&target.paths, plugins);
        free(plugins);
        free(folder);
        for (size_t i = 0; i < target.peers.count; i++) {
            struct target feature = {.name = text_copy(target.peers.items[i])};
            add_paths(&feature.paths, &target.paths);
            words_add_all(&feature.peers, &target.peers);
            keep(targets, &feature);
        }
    }
    keep(targets, &target);
}

static bool is_folder(const char *path) {
    struct stat about;
    return !stat(path, &about) && S_ISDIR(about.st_mode);
}

static size_t add_contents(struct targets *targets, const struct invocation *call,
                           const char *folder, const char *part) {
    char *search_dir = text_format("%s/%s", folder, part);
    struct dirent **entries = NULL;
    int count = scandir(search_dir, &entries, NULL, alphasort);
    size_t found = 0;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char *path = text_format("%s%s", search_dir, name);
        if (*name != '.' && (folder_holds(path, MANIFEST_FILE) || text_has_suffix(name, ".json"))) {
            targets_add(targets, call, path);
            found++;
        }
        free(path);
        free(entries[i]);
    }
    free((void *)entries);
    free(search_dir);
    return found;
}

/* It needs none of the game's set-up, so it needs no child. */
static size_t add_nested(struct targets *targets, const struct invocation *call, const char *folder,
                         const char *part) {
    char *search_dir = text_format("%s/%s", folder, part);
    struct words nested = {0};
    davit_host *host = NULL;
    if (davit_host_create(NULL, &host) ||
        davit_inspect_nested(host, search_dir, words_collect, &nested))
        must_have(NULL);
    davit_host_destroy(host);
    size_t found = nested.count;
    for (size_t i = 0; i < found; i++) {
        char *path = text_format("%s%s", search_dir, nested.items[i]);
        add_folder(targets, call, path, search_dir);
        free(path);
    }
    words_free(&nested);
    free(search_dir);
    return found;
}

/* A project's top folder has JSON files of other kinds, so its own are taken only for want of those
 * two. Experiences come first, since that is how a feature learns of its peers. */
static bool add_tree(struct targets *targets, const struct invocation *call, const char *folder) {
    size_t found = add_contents(targets, call, folder, "experiences/");
    found += add_contents(targets, call, folder, "plugins/");
    found += add_nested(targets, call, folder, "plugins/");
    if (found) return true;
    found = add_contents(targets, call, folder, "");
    return found + add_nested(targets, call, folder, "");
}

static void refuse(struct targets *targets, const char *operand, const char *why) {
    keep(targets, &(struct target){
                      .name = text_copy(operand), .status = DAVIT_ABSENT, .error = text_copy(why)});
}

void targets_add(struct targets *targets, const struct invocation *call, const char *operand) {
    if (folder_holds(operand, MANIFEST_FILE)) {
        add_folder(targets, call, operand, NULL);
    } else if (!strcmp(basename(operand), MANIFEST_FILE)) {
        char *folder = text_folder(operand);
        add_folder(targets, call, folder, NULL);
        free(folder);
    } else if (strchr(operand, '/') && !text_has_suffix(operand, ".json") &&
               stat(operand, &(struct stat){0})) {
        refuse(targets, operand, "there is no such feature folder or experience");
    } else if (!is_folder(operand)) {
        add_named(targets, call, operand);
    } else if (!add_tree(targets, call, operand)) {
        refuse(targets, operand, "it holds no feature.json, and no features or experiences");
    }
}

void targets_free(struct targets *targets) {
    for (size_t i = 0; i < targets->count; i++) target_free(&targets->items[i]);
    free(targets->items);
}
