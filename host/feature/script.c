#include "feature/script.h"

#include "base/values.h"
#include "os/file.h"
#include "os/path.h"

#include <string.h>

enum { SCRIPT_LIMIT = 16 << 20 };

davit_status scripts_set_language(struct base *base, struct scripts *scripts,
                                  const davit_language_desc *desc) {
    void *options = desc->options ? mem_copy(base, desc->options, desc->options_size) : NULL;
    if (desc->options && !options) return DAVIT_NO_MEMORY;
    mem_free(base, (void *)scripts->language.options);
    scripts->language = *desc;
    scripts->language.options = options;
    return DAVIT_OK;
}

static void files_empty(struct base *base, struct script_files *files) {
    VEC_EACH(path, &files->paths) mem_free(base, *path);
    VEC_FREE(base, &files->paths);
}

static void files_free(struct base *base, struct script_files *files) {
    if (files) files_empty(base, files);
    mem_free(base, files);
}

void scripts_free(struct base *base, struct scripts *scripts) {
    for (uint32_t i = 0; i < scripts->sought.capacity; i++)
        files_free(base, scripts->sought.slots[i].value);
    map_free(base, &scripts->sought);
    mem_free(base, (void *)scripts->language.options);
}

static void forget_sought(struct base *base, struct scripts *scripts, davit_name feature) {
    files_free(base, map_get(&scripts->sought, feature.key));
    map_remove(&scripts->sought, feature.key);
}

davit_status script_open(struct base *base, struct scripts *scripts,
                         const struct manifest *manifest, struct contributor *contributor,
                         davit_scope home, struct script **script) {
    if (!scripts->language.open)
        return fail(base, DAVIT_BAD_LIBRARY,
                    "it has the script %s, and this program runs no Lua. Build davit with the "
                    "package liblua5.4-dev installed; a game then calls davit_lua_enable()",
                    manifest->script);
    forget_sought(base, scripts, manifest->name);
    *script = mem_alloc(base, sizeof **script);
    if (!*script) return DAVIT_NO_MEMORY;
    (*script)->manifest = manifest;
    (*script)->contributor = contributor;
    (*script)->hooks.size = sizeof(davit_script);
    TRY(scripts->language.open(home, manifest->script, scripts->language.options,
                               &(*script)->hooks));
    (*script)->is_open = true;
    return DAVIT_OK;
}

/* So that a watcher notices when the fault is mended. Without memory it does not. */
static void keep_sought(struct base *base, struct scripts *scripts, struct script *script) {
    forget_sought(base, scripts, script->manifest->name);
    struct script_files *kept = mem_copy(base, &script->files, sizeof *kept);
    if (kept && !map_put(base, &scripts->sought, script->manifest->name.key, kept))
        script->files = (struct script_files){0};
    else
        mem_free(base, kept);
}

void script_free(struct base *base, struct scripts *scripts, struct script *script) {
    if (!script) return;
    if (!script->has_run) keep_sought(base, scripts, script);
    files_empty(base, &script->files);
    mem_free(base, script->last_read);
    mem_free(base, script);
}

/* Takes over `path`. */
static davit_status note_file(struct base *base, struct script_files *files, char *path) {
    bool is_known = false;
    VEC_EACH(known, &files->paths) is_known = is_known || strcmp(*known, path) == 0;
    davit_status status = is_known ? DAVIT_OK : VEC_PUSH(base, &files->paths, path);
    if (is_known || status) mem_free(base, path);
    return status;
}

davit_status script_read(struct base *base, struct script *script, const char *file,
                         const char **bytes, size_t *size) {
    const struct document *document = script->manifest->document;
    char *route = path_as_written(base, document->route, file);
    TRY(route ? note_file(base, &script->files, route) : DAVIT_NO_MEMORY);
    char *path = path_resolve(base, document->file, file);
    if (!path) return DAVIT_NO_MEMORY;
    mem_free(base, script->last_read);
    script->last_read = NULL;
    davit_status status = file_check_exists(base, "script", path);
    if (!status && (status = file_load(base, path, SCRIPT_LIMIT, &script->last_read, size)))
        error_prefix(base, "%s", path);
    mem_free(base, path);
    *bytes = script->last_read;
    return status == DAVIT_UNKNOWN_NAME ? DAVIT_ABSENT : status;
}

davit_status script_save(struct base *base, const struct script *script, davit_scope home,
                         const davit_value **state) {
    *state = NULL;
    if (!script || !script->hooks.save) return DAVIT_OK;
    davit_status status = script->hooks.save(home, state, script->hooks.user);
    if (!status && !values_measure(DAVIT_VALUES(davit_value_list(NULL, *state))))
        status = fail(base, DAVIT_LIMIT, "it nests too deep");
    return status ? fail_within(base, status, "cannot take its script's state") : DAVIT_OK;
}

davit_status script_restore(struct base *base, const struct script *script, davit_scope home,
                            const davit_value *state) {
    davit_status status = state && script && script->hooks.restore
                              ? script->hooks.restore(home, state, script->hooks.user)
                              : DAVIT_OK;
    return status ? fail_within(base, status, "cannot restore its script's state") : DAVIT_OK;
}
