/* inotify watches the folder that a file is in, since tools replace a file as often as they write
 * to it, and says when a write begins and ends. It is blind to a change in what a path leads to, as
 * by a link or a moved parent, and to a write under another name. So each path is also looked at.
 */
#include "tools/watch.h"

#include "inspect/inspect.h"
#include "tools/child.h"
#include "tools/lines.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* A copy may close its file once before it writes anything, and a build writes several. */
#define QUIET_SECONDS 0.1
#define PATIENCE_SECONDS 5
/* For a file that a script reads in play, and for what inotify does not tell. */
#define REFRESH_SECONDS 0.25

/* What a path leads to. All zero if nothing. */
struct identity {
    uint64_t folder, device, inode;
    int64_t size, seconds, nanoseconds;
};

struct watched {
    char *path;
    char *feature; /* NULL if it concerns the experience of `world` */
    davit_scope world;
    int folder; /* the watch descriptor, behind any links; negative while there is no such folder */
    char *leaf; /* its name there, or NULL */
    struct identity identity;
    bool is_being_written, has_changed;
};

struct files {
    struct watched *items;
    size_t count;
    davit_scope world; /* whose files are being added */
};

struct watch {
    struct session *session;
    const char *experience;
    int descriptor;
    struct files files;
    /* What a failed switch would have run from. Mending any of it is a reason to try again. */
    struct files hoped;
    struct words failed; /* features whose files are newer than what runs */
    bool is_pending;
    uint64_t revision; /* the host's, at the last refresh */
    double last_event, last_refresh, last_look;
};

static void files_free(struct files *files) {
    for (size_t i = 0; i < files->count; i++) {
        free(files->items[i].path);
        free(files->items[i].feature);
        free(files->items[i].leaf);
    }
    free(files->items);
    *files = (struct files){0};
}

static void files_add(void *user, const char *path, const char *feature) {
    struct files *files = user;
    struct watched *file = ARRAY_TRY_ADD(files->items, files->count);
    if (file)
        *file = (struct watched){.path = text_copy(path),
                                 .feature = feature ? text_copy(feature) : NULL,
                                 .world = files->world,
                                 .folder = -1};
}

static bool is_same(const struct watched *a, const struct watched *b) {
    return a->world.id == b->world.id && !a->feature == !b->feature && !strcmp(a->path, b->path);
}

/* The lists mostly agree, so the search starts where the last one ended. */
static const struct watched *files_find(const struct files *files, const struct watched *wanted,
                                        size_t *from) {
    for (size_t i = 0; i < files->count; i++) {
        size_t at = (*from + i) % files->count;
        if (!is_same(&files->items[at], wanted)) continue;
        *from = at + 1;
        return &files->items[at];
    }
    return NULL;
}

static struct identity identity_of(const char *path) {
    char above[PATH_MAX];
    (void)snprintf(above, sizeof above, "%.*s.", (int)(basename(path) - path), path);
    struct stat file, folder;
    if (stat(path, &file) || stat(above, &folder)) return (struct identity){0};
    return (struct identity){folder.st_ino, file.st_dev,         file.st_ino,
                             file.st_size,  file.st_mtim.tv_sec, file.st_mtim.tv_nsec};
}

static void note_change(struct watch *watch, struct watched *file, bool is_complete) {
    file->has_changed = is_complete;
    file->is_being_written = !is_complete;
    watch->is_pending = true;
    watch->last_event = clock_seconds();
}

/* Has inotify watch where the path leads now. Gives 0 or an errno. */
static int listen_to(struct watch *watch, struct watched *file) {
    char place[PATH_MAX];
    if (!realpath(file->path, place)) {
        if (readlink(file->path, place, 1) > 0) return 0; /* its target may be back soon */
        (void)snprintf(place, sizeof place, "%s", file->path);
    }
    free(file->leaf);
    file->leaf = text_copy(basename(place));
    place[basename(place) - place] = '\0';
    file->folder = inotify_add_watch(watch->descriptor, place,
                                     IN_CLOSE_WRITE | IN_MOVED_TO | IN_MODIFY | IN_MOVE_SELF);
    return file->folder < 0 ? errno : 0;
}

/* An empty file has only just been made, and inotify will tell the rest. */
static void look_at(struct watch *watch, struct watched *file) {
    struct identity now = identity_of(file->path), before = file->identity;
    bool is_as_before = !memcmp(&now, &before, sizeof now);
    if (!is_as_before || file->folder < 0) (void)listen_to(watch, file);
    if (is_as_before || (file->is_being_written && now.inode == before.inode)) return;
    file->identity = now;
    file->has_changed = false;
    if (now.size) note_change(watch, file, true);
}

static void look_at_all(struct watch *watch) {
    for (size_t i = 0; i < watch->files.count; i++) look_at(watch, &watch->files.items[i]);
    watch->last_look = clock_seconds();
}

/* Whether a file that a change has just brought in may have been written since that read it. A date
 * in the future is that of another machine's clock, and shows nothing. */
static bool is_newer_than_read(const struct watch *watch, const struct identity *file) {
    const davit_host *host = watch->session->host;
    const uint64_t date = (uint64_t)file->seconds * 1000000000 + (uint64_t)file->nanoseconds;
    return watch->revision != davit_inspect_revision(host) && file->size &&
           date > davit_inspect_read_date(host) && file->seconds <= time(NULL);
}

/* `before` is the file as it was watched until now, or NULL if it is new. */
static void follow(struct watch *watch, struct watched *file, const struct watched *before) {
    if (before) {
        file->folder = before->folder;
        file->leaf = before->leaf ? text_copy(before->leaf) : NULL;
        file->identity = before->identity;
        file->is_being_written = before->is_being_written;
        file->has_changed = before->has_changed;
        return;
    }
    file->identity = identity_of(file->path);
    if (is_newer_than_read(watch, &file->identity)) note_change(watch, file, true);
    int cause = listen_to(watch, file);
    if (cause && cause != ENOENT)
        session_log(watch->session, DAVIT_LOG_WARNING, "cannot watch %s: %s", file->path,
                    strerror(cause));
}

void watch_refresh(struct watch *watch) {
    if (!watch) return;
    struct files files = {0};
    for (size_t i = 0; i < watch->session->world_count; i++) {
        files.world = watch->session->worlds[i].scope;
        davit_inspect_files(files.world, files_add, &files);
    }
    for (size_t i = 0; i < watch->hoped.count; i++) {
        files.world = watch->hoped.items[i].world;
        files_add(&files, watch->hoped.items[i].path, NULL);
    }
    if (shortage_has_come()) { /* a later refresh makes up for it */
        files_free(&files);
        return;
    }
    size_t from = 0;
    for (size_t i = 0; i < files.count; i++)
        follow(watch, &files.items[i], files_find(&watch->files, &files.items[i], &from));
    files_free(&watch->files);
    watch->files = files;
    watch->last_refresh = clock_seconds();
    watch->revision = davit_inspect_revision(watch->session->host);
}

static void hear_of_file(struct watch *watch, struct watched *file, bool is_complete) {
    if (is_complete || !file->is_being_written) {
        file->identity = identity_of(file->path);
        (void)listen_to(watch, file);
    }
    if (file->identity.inode) note_change(watch, file, is_complete);
}

static void hear_event(struct watch *watch, const struct inotify_event *event) {
    if (event->mask & IN_MOVE_SELF) inotify_rm_watch(watch->descriptor, event->wd);
    for (size_t i = 0; i < watch->files.count; i++) {
        struct watched *file = &watch->files.items[i];
        if (event->mask & IN_Q_OVERFLOW) hear_of_file(watch, file, true);
        if (file->folder != event->wd) continue;
        if (event->mask & (IN_IGNORED | IN_MOVE_SELF))
            file->folder = -1;
        else if (event->len && file->leaf && !strcmp(event->name, file->leaf))
            hear_of_file(watch, file, !(event->mask & IN_MODIFY));
    }
}

static void read_events(struct watch *watch) {
    _Alignas(struct inotify_event) char buffer[16384];
    for (ssize_t size; (size = read(watch->descriptor, buffer, sizeof buffer)) > 0;) {
        for (const char *at = buffer; at < buffer + size;) {
            const struct inotify_event *event = (const void *)at;
            hear_event(watch, event);
            at += sizeof *event + event->len;
        }
    }
}

/* A feature that is running has its own reload. */
static void hope_for_file(void *user, const char *path, const char *feature) {
    struct watch *watch = user;
    davit_scope world = watch->hoped.world;
    davit_feature_info info;
    if (feature && davit_feature_describe(world, feature, &info) == DAVIT_OK &&
        info.state == DAVIT_FEATURE_ACTIVE)
        return;
    files_add(&watch->hoped, path, NULL);
}

static void renew_hopes(struct watch *watch) {
    files_free(&watch->hoped);
    for (size_t i = 0; i < watch->session->world_count; i++) {
        const struct session_world *world = &watch->session->worlds[i];
        davit_experience_info info = {0};
        davit_experience_describe(world->scope, &info);
        if (!info.error || (!info.path && !watch->experience)) continue;
        watch->hoped.world = world->scope;
        davit_inspect_needs(world->scope, watch->experience, hope_for_file, watch);
    }
}

static bool finish_change(struct session *session, davit_status asked) {
    davit_status status = asked == DAVIT_OK ? session_settle(session) : asked;
    if (status != DAVIT_OK) session_log_failure(session, session_error(session));
    return status == DAVIT_OK;
}

static bool reload_feature(struct session *session, const char *feature, bool is_retry) {
    session->is_muted = is_retry;
    bool is_good =
        finish_change(session, davit_feature_reload(davit_host_scope(session->host), feature));
    session->is_muted = false;
    if (is_good) session_log(session, DAVIT_LOG_INFO, "reloaded %s", feature);
    return is_good;
}

/* A reload takes in the feature's dependants, so one that failed may have been held back by a file
 * of theirs. It is tried again whenever another changes, and a second failure is not news. */
static void reload_features(struct watch *watch) {
    struct words changed = {0}, tried = {0}, failed = {0};
    for (size_t i = 0; i < watch->files.count; i++) {
        const struct watched *file = &watch->files.items[i];
        if (file->has_changed && file->feature) words_add(&changed, file->feature);
    }
    if (!changed.count) return;
    /* In the order of the list, so that what a feature requires is new before it is. */
    for (size_t i = 0; i < watch->files.count; i++) {
        const char *feature = watch->files.items[i].feature;
        if (!feature || words_have(&tried, feature)) continue;
        bool is_retry = !words_have(&changed, feature);
        if (is_retry && !words_have(&watch->failed, feature)) continue;
        words_add(&tried, feature);
        if (!reload_feature(watch->session, feature, is_retry)) words_add(&failed, feature);
    }
    words_free(&watch->failed);
    watch->failed = failed;
    words_free(&tried);
    words_free(&changed);
}

static bool has_changed_for(const struct watch *watch, davit_scope world) {
    for (size_t i = 0; i < watch->files.count; i++) {
        const struct watched *file = &watch->files.items[i];
        if (file->has_changed && !file->feature && file->world.id == world.id) return true;
    }
    return false;
}

static void tell_changes(const struct watch *watch) {
    for (size_t i = 0; i < watch->files.count; i++) {
        const struct watched *file = &watch->files.items[i];
        if (file->has_changed) davit_inspect_file_changed(file->world, file->path);
    }
}

/* Worlds that share a file hear of it once: a failure stops the round, and so is said once. */
static void reload_experiences(struct watch *watch) {
    struct session *session = watch->session;
    struct words reloaded = {0};
    bool is_good = true, has_tried = false;
    for (size_t i = 0; i < session->world_count && is_good; i++) {
        davit_scope world = session->worlds[i].scope;
        if (!has_changed_for(watch, world)) continue;
        davit_experience_info info = {0};
        davit_experience_describe(world, &info);
        if (!info.path && !watch->experience) continue;
        has_tried = true;
        is_good =
            finish_change(session, info.path ? davit_experience_reload(world)
                                             : davit_experience_switch(world, watch->experience));
        davit_experience_describe(world, &info);
        if (!is_good || !info.name || !words_add_new(&reloaded, info.name)) continue;
        session_log(session, DAVIT_LOG_INFO, "reloaded the experience %s", info.name);
    }
    if (has_tried) renew_hopes(watch);
    words_free(&reloaded);
}

void watch_poll(struct watch *watch, bool patient) {
    if (!watch) return;
    double start = clock_seconds();
    read_events(watch);
    if (start - watch->last_refresh > REFRESH_SECONDS ||
        watch->revision != davit_inspect_revision(watch->session->host))
        watch_refresh(watch);
    if (patient || start - watch->last_look > REFRESH_SECONDS) look_at_all(watch);
    while (watch->is_pending && clock_seconds() - watch->last_event < QUIET_SECONDS) {
        if (!patient || clock_seconds() - start > PATIENCE_SECONDS) return;
        descriptor_await(watch->descriptor, watch->last_event + QUIET_SECONDS - clock_seconds());
        read_events(watch);
    }
    if (!watch->is_pending) return;

    look_at_all(watch); /* so that what changed together is taken up together */
    (void)session_catch_up(watch->session);
    tell_changes(watch);
    reload_features(watch);
    reload_experiences(watch);
    if (shortage_has_come()) return; /* so that a later poll tries again */
    watch->is_pending = false;
    for (size_t i = 0; i < watch->files.count; i++) watch->files.items[i].has_changed = false;
    watch_refresh(watch);
}

davit_status watch_open(struct session *session, const char *experience, struct watch **result) {
    int descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (descriptor < 0) {
        (void)davit_fail(davit_host_scope(session->host), "cannot watch files: %s",
                         strerror(errno));
        return DAVIT_IO;
    }
    struct watch *watch = *result = should_have(malloc(sizeof *watch));
    if (!watch) {
        close(descriptor);
        return session_fail_for_memory(session);
    }
    *watch = (struct watch){.session = session,
                            .experience = experience,
                            .descriptor = descriptor,
                            .revision = davit_inspect_revision(session->host)};
    renew_hopes(watch);
    watch_refresh(watch);
    return DAVIT_OK;
}

void watch_close(struct watch *watch) {
    if (!watch) return;
    close(watch->descriptor);
    files_free(&watch->files);
    files_free(&watch->hoped);
    words_free(&watch->failed);
    free(watch);
}

bool watch_has_hope(const struct watch *watch) {
    return watch && watch->hoped.count;
}
