#include "replication/following.h"

#include "base/hash.h"
#include "base/names.h"
#include "replication/terms.h"
#include "world/setting.h"

#include <string.h>

/* A switch that succeeds and yet leaves another experience running is tried this often. */
enum { SWITCH_LIMIT = 3 };

static bool has_title(const char *path, const char *wanted) {
    char title[NAME_LIMIT + 1];
    experience_title(path, title);
    return davit_text_equal(title, wanted);
}

/* Says whether the server's experience has loaded here. A packet names it, and never gives a path;
 * but over a loopback the server's own file can be used, wherever it is. */
static davit_status follow_experience(struct following *following, struct replicator *replicator,
                                      bool *is_there) {
    const char *title = replicator->snapshot.experience;
    const char *wanted = *title ? title : NULL;
    davit_scope scope = game_scope(replicator->world);
    davit_experience_info own;
    bool is_busy =
        davit_experience_describe(scope, &own) || replicator->host->is_busy(replicator->world);
    bool is_switching = own.state != DAVIT_EXPERIENCE_UNLOADED &&
                        own.state != DAVIT_EXPERIENCE_LOADED &&
                        own.state != DAVIT_EXPERIENCE_FAILED;
    bool matches = has_title(own.path, title);
    if (following->loopback && wanted) {
        wanted = experience_path_in(following->loopback->scope->origin->world);
        *is_there = matches && !is_switching;
        if (!has_title(wanted, title)) return DAVIT_OK; /* news is on its way */
        matches = matches && strcmp(own.path, wanted) == 0;
    }
    *is_there = matches && !is_switching;
    if (matches) {
        following->switches = 0;
        return DAVIT_OK;
    }
    bool gave_up = following->switches >= (own.error ? 1 : SWITCH_LIMIT);
    if (!is_busy && !gave_up && !davit_experience_switch(scope, wanted)) following->switches++;
    if (is_busy || !gave_up || !following->is_strict) return DAVIT_OK;
    return fail(replicator->world->base, DAVIT_FAILED,
                "the server's experience '%s' does not load here: %s", title,
                own.error ? own.error : "another is loaded in its place");
}

/* Settings */

static struct mirrored mirrored_of(const struct snapshot *snapshot, davit_name name) {
    const struct property *touched = term_find(snapshot, PROPERTY_SETTING, name);
    const struct property *value = touched ? touched : term_find(snapshot, PROPERTY_DEFAULT, name);
    const struct property *slope = term_find(snapshot, PROPERTY_SLOPE, name);
    if (!value || !setting_kind_is_value(value->kind) || value->kind == DAVIT_KIND_NAME)
        return (struct mirrored){0};
    struct mirrored mirrored = {
        .kind = value->kind, .is_touched = touched, .bytes = value->value.id};
    mirrored.is_relative = slope && slope->kind == DAVIT_KIND_F64 && value->kind == DAVIT_KIND_F64;
    if (mirrored.is_relative) memcpy(&mirrored.slope, &slope->value, sizeof mirrored.slope);
    return mirrored;
}

/* Watchers may add settings meanwhile, and then it starts again. */
static void follow_settings(struct replicator *replicator) {
    struct world *world = replicator->world;
    struct snapshot *snapshot = &replicator->snapshot;
    if (!snapshot->has_news[TERMS_SETTINGS]) return;
    TERMS_EACH(term, snapshot, TERMS_SETTINGS) {
        if (setting_open(world, term->name, &(struct setting *){0})) return;
    }
    snapshot->has_news[TERMS_SETTINGS] = false;
    for (uint32_t count = 0; count != world->settings.count;) {
        count = world->settings.count;
        SETTINGS_EACH(setting, world)
            setting_mirror((struct setting *)setting, mirrored_of(snapshot, setting->name));
    }
}

/* Holds */

static davit_scope holder_of(const struct replicator *replicator) {
    return scope_handle(replicator->world->ledger, replicator->scope);
}

static davit_name held_at(const struct following *following, uint32_t slot) {
    const uint64_t key = following->held.slots[slot].key;
    return (davit_name){.key = (uint32_t)key,
                        .spelling = key ? map_get_number(&following->held, key) : 0};
}

static void drop_hold(struct following *following, const struct replicator *replicator,
                      davit_name name) {
    if (!map_get(&following->held, name.key)) return;
    map_remove(&following->held, name.key);
    (void)davit_feature_deactivate(holder_of(replicator), name_text(replicator->world->base, name));
}

/* Before a switch, since one of them may conflict with what that brings. */
static void drop_holds(struct following *following, const struct replicator *replicator) {
    for (uint32_t i = 0; i < following->held.capacity; i++) {
        for (davit_name name; (name = held_at(following, i)).key &&
                              !term_find(&replicator->snapshot, PROPERTY_HOLD, name);) {
            drop_hold(following, replicator, name);
        }
    }
}

/* A server names a feature, and never a folder. */
static davit_status take_hold(struct following *following, const struct replicator *replicator,
                              davit_name feature) {
    struct base *base = replicator->world->base;
    const char *name = name_text(base, feature);
    if (map_get(&following->held, feature.key) || strpbrk(name, "/\\")) return DAVIT_OK;
    TRY(map_put_number(base, &following->held, feature.key, feature.spelling));
    following->awaits_holds = true;
    (void)davit_feature_activate(holder_of(replicator), name);
    return DAVIT_OK;
}

static uint32_t place_of(const struct property *hold) {
    return hold->kind == DAVIT_KIND_I32 ? (uint32_t)hold->value.raw[0] : 0;
}

/* A provider counts only for what comes after it. So these keep the server's order, and come before
 * the experience. */
static davit_status take_providers(struct following *following,
                                   const struct replicator *replicator) {
    for (uint32_t last = 0;;) {
        const struct property *next = NULL;
        TERMS_EACH(term, &replicator->snapshot, TERMS_HOLDS) {
            if (place_of(term) > last && (!next || place_of(term) < place_of(next))) next = term;
        }
        if (!next) return DAVIT_OK;
        last = place_of(next);
        TRY(take_hold(following, replicator, next->name));
    }
}

static davit_status take_holds(struct following *following, const struct replicator *replicator) {
    TRY(take_providers(following, replicator));
    TERMS_EACH(term, &replicator->snapshot, TERMS_HOLDS)
        TRY(take_hold(following, replicator, term->name));
    return DAVIT_OK;
}

static void flag_if_held(void *snapshot, const struct shared_feature *own) {
    struct property *term = term_find(snapshot, PROPERTY_HOLD, own->contributor->name);
    if (term) term->flagged = own->is_held;
}

/* One that failed gets another try, since it may have needed the experience. The host has logged
 * why. */
static davit_status check_holds(struct following *following, struct replicator *replicator) {
    struct base *base = replicator->world->base;
    const bool retries = !following->has_retried;
    davit_name missing = {0};
    replicator->host->visit_features(replicator->world, flag_if_held, &replicator->snapshot);
    TERMS_EACH(term, &replicator->snapshot, TERMS_HOLDS) {
        if (!term->flagged && map_get(&following->held, term->name.key)) missing = term->name;
        if (!term->flagged && retries) drop_hold(following, replicator, term->name);
        term->flagged = false;
    }
    following->awaits_holds = false;
    following->has_retried = missing.key && retries;
    replicator->snapshot.has_news[TERMS_HOLDS] = following->has_retried;
    if (!missing.key || retries || !following->is_strict) return DAVIT_OK;

    davit_feature_info info = {0};
    const char *name = name_text(base, missing);
    const davit_status status = davit_feature_describe(holder_of(replicator), name, &info);
    following->culprit = missing;
    return fail(base, DAVIT_FAILED, "the server's feature '%s' cannot be activated here: %s", name,
                status       ? base->error
                : info.error ? info.error
                             : "see the log");
}

/* The handshake */

struct check {
    struct following *following;
    const struct replicator *replicator;
    bool only_release;
    davit_status status;
};

static davit_status compare(const struct replicator *replicator, const struct shared_feature *own) {
    struct base *base = replicator->world->base;
    const struct contributor *feature = own->contributor;
    const struct property *version =
        term_find(&replicator->snapshot, PROPERTY_VERSION, feature->name);
    const struct property *layout =
        term_find(&replicator->snapshot, PROPERTY_LAYOUT, feature->name);
    if (!version || !layout || version->kind != DAVIT_KIND_TEXT) return DAVIT_OK;
    const char *name = name_text(base, feature->name);
    const char *theirs = value_load(base, DAVIT_KIND_TEXT, &version->value).as.text;
    if (strcmp(theirs, own->version) != 0 && feature->is_game)
        return fail(base, DAVIT_WRONG_VERSION, "the server runs davit %s, and this is davit %s",
                    EXCERPT(theirs), own->version);
    if (strcmp(theirs, own->version) != 0)
        return fail(base, DAVIT_WRONG_VERSION,
                    "the feature '%s' is version %s on the server, and %s here", name,
                    EXCERPT(theirs), own->version);
    if (layout->value.id == terms_layout_of(base, feature)) return DAVIT_OK;
    if (feature->is_game)
        return fail(
            base, DAVIT_WRONG_VERSION,
            "the game has other replicated classes, fields or events on the server than here");
    return fail(
        base, DAVIT_WRONG_VERSION,
        "the feature '%s' is version %s on the server and %s here, but its replicated classes, "
        "fields or events differ",
        name, own->version, own->version);
}

static void check_feature(void *user, const struct shared_feature *own) {
    struct check *check = user;
    struct following *following = check->following;
    struct base *base = check->replicator->world->base;
    const davit_name name = own->contributor->name;
    if (check->status || (check->only_release && !own->contributor->is_game)) return;
    if (compare(check->replicator, own) == DAVIT_OK) {
        map_remove(&following->told, name.key);
    } else if (following->is_strict) {
        following->culprit = name;
        check->status = DAVIT_WRONG_VERSION;
    } else {
        const uint32_t hash = (uint32_t)hash_bytes(0, base->error, strlen(base->error)) | 1;
        if (map_get_number(&following->told, name.key) == hash) return;
        base_log(base, DAVIT_LOG_WARNING, DAVIT_WRONG_VERSION, name_text(base, name), "%s",
                 base->error);
        (void)map_put_number(base, &following->told, name.key, hash);
    }
}

/* Two worlds of one host have the same features, though a packet may be late to say so. */
static davit_status check_features(struct following *following, const struct replicator *replicator,
                                   bool only_release) {
    struct check check = {following, replicator, only_release, DAVIT_OK};
    if (!following->loopback)
        replicator->host->visit_features(replicator->world, check_feature, &check);
    return check.status;
}

davit_status following_update(struct following *following, struct replicator *replicator,
                              enum standing *standing) {
    struct snapshot *snapshot = &replicator->snapshot;
    const struct host_questions *host = replicator->host;
    bool is_there;
    *standing = STANDING_BEHIND;
    if (snapshot->has_news[TERMS_FEATURES]) {
        snapshot->has_news[TERMS_FEATURES] = false;
        following->checked = 0;
        TRY(check_features(following, replicator, true));
    }
    follow_settings(replicator);
    if (snapshot->has_news[TERMS_HOLDS]) drop_holds(following, replicator);
    if (snapshot->has_news[TERMS_HOLDS] && take_providers(following, replicator)) return DAVIT_OK;
    TRY(follow_experience(following, replicator, &is_there));
    if (!is_there) return DAVIT_OK;
    if (snapshot->has_news[TERMS_HOLDS] && take_holds(following, replicator)) return DAVIT_OK;
    snapshot->has_news[TERMS_HOLDS] = false;

    const bool is_busy = host->is_busy(replicator->world);
    if (following->awaits_holds && is_busy) return DAVIT_OK;
    if (following->awaits_holds) TRY(check_holds(following, replicator));
    if (snapshot->has_news[TERMS_HOLDS]) return DAVIT_OK;
    const uint64_t revision = host->revision(replicator->world) + 1;
    if (following->checked != revision && !is_busy) {
        following->checked = revision;
        TRY(check_features(following, replicator, false));
    }
    *standing = following->checked == revision ? STANDING_IN_STEP : STANDING_UNCHECKED;
    return DAVIT_OK;
}

void following_forget(struct following *following, struct replicator *replicator) {
    follow_settings(replicator);
    drop_holds(following, replicator);
    map_free(replicator->world->base, &following->told);
    following->switches = 0;
    following->awaits_holds = following->has_retried = false;
    following->culprit = (davit_name){0};
}

void following_free(struct base *base, struct following *following) {
    map_free(base, &following->held);
    map_free(base, &following->told);
}
