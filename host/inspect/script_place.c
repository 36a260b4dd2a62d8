#include "inspect/script_place.h"

#include "os/path.h"

#include <string.h>

#define ELLIPSIS "..." /* Lua puts it for the start of a long path */

static char *find_by_end(struct base *base, const struct script *script, const char *end) {
    VEC_EACH(route, &script->files.paths) {
        if (path_has_suffix(*route, end) && path_exists(*route)) return path_absolute(base, *route);
    }
    return NULL;
}

static char *find_file(struct base *base, const struct script *script, const char *written) {
    if (strncmp(written, ELLIPSIS, strlen(ELLIPSIS)) == 0)
        return find_by_end(base, script, written + strlen(ELLIPSIS));
    char *route = path_as_written(base, script->manifest->document->route, written);
    bool is_read = false;
    VEC_EACH(known, &script->files.paths) is_read = is_read || (route && !strcmp(*known, route));
    char *file = is_read && path_exists(route) ? path_absolute(base, route) : NULL;
    mem_free(base, route);
    return file;
}

char *script_place_spell(struct base *base, const struct script *script, const char *text,
                         char spelled[MESSAGE_SIZE]) {
    for (const char *part = text, *colon; (colon = strchr(part, ':')) != NULL;
         part = colon + 1 + (colon[1] == ' ')) {
        (void)snprintf(spelled, MESSAGE_SIZE, "%.*s", (int)(colon - part), part);
        char *file = find_file(base, script, spelled);
        if (!file) continue;
        if (snprintf(spelled, MESSAGE_SIZE, "%.*s%s%s", (int)(part - text), text, file, colon) >=
            MESSAGE_SIZE)
            (void)snprintf(spelled, MESSAGE_SIZE, "%s", text);
        return file;
    }
    return NULL;
}
