/* A cue's file has one "key value" a line, with whole numbers, so that no locale can change it. */
#define _POSIX_C_SOURCE 200809L
#include "folder.h"

#include <davit/stock/common.h>

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_SIZE = 32, LINE_SIZE = 128, PATH_SIZE = 4096 };

typedef struct {
    char form[WORD_SIZE], colour[WORD_SIZE];
    long radius, milliseconds;
} cue_file;

static bool number_read(const char *text, long *number) {
    char *end;
    *number = strtol(text, &end, 10);
    return !*end && *number > 0 && *number <= 1000000;
}

static bool line_read(const char *line, cue_file *cue) {
    char key[WORD_SIZE], value[WORD_SIZE], rest;
    int words = sscanf(line, "%31s %31s %c", key, value, &rest);
    if (words != 2) return words < 1;
    if (davit_text_equal(key, "form")) return memcpy(cue->form, value, WORD_SIZE);
    if (davit_text_equal(key, "colour")) return memcpy(cue->colour, value, WORD_SIZE);
    if (davit_text_equal(key, "radius")) return number_read(value, &cue->radius);
    return davit_text_equal(key, "milliseconds") && number_read(value, &cue->milliseconds);
}

static davit_status file_read(davit_scope scope, const char *path, cue_file *cue) {
    FILE *file = fopen(path, "r");
    if (!file) return davit_fail(scope, "%s cannot be read", path);
    char line[LINE_SIZE];
    davit_status status = DAVIT_OK;
    for (int number = 1; status == DAVIT_OK && fgets(line, sizeof line, file); number++)
        if (!line_read(line, cue))
            status = davit_fail(scope,
                                "%s:%d: expected form or colour and a word, or radius or "
                                "milliseconds and a whole number from 1 to 1000000",
                                path, number);
    fclose(file);
    return status;
}

static davit_status cue_load(davit_scope scope, const char *folder, const char *file,
                             const char *source) {
    char path[PATH_SIZE], name[256];
    snprintf(path, sizeof path, "%s/%s", folder, file);
    snprintf(name, sizeof name, "%.*s", (int)(strlen(file) - strlen(".cue")), file);
    cue_file cue = {"ring", "#ffffff", 20, 300};
    DAVIT_TRY(file_read(scope, path, &cue));

    const davit_value *fields =
        DAVIT_VALUES(davit_value_text("name", name), davit_value_text("source", source),
                     davit_value_text("form", cue.form), davit_value_text("colour", cue.colour),
                     davit_value_f64("radius", (double)cue.radius),
                     davit_value_f64("seconds", (double)cue.milliseconds / 1000));
    davit_spawn_desc spawn = {.components = DAVIT_VALUES(davit_value_list("Look", fields))};
    DAVIT_TRY(davit_class_find(scope, "Cue", &spawn.of));
    DAVIT_TRY(davit_class_room(scope, spawn.of, "cues"));
    return davit_actor_spawn(scope, spawn, NULL);
}

static int is_cue(const struct dirent *entry) {
    const char *dot = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && dot && davit_text_equal(dot, ".cue");
}

davit_status folder_load(davit_scope scope, const char *folder, const char *source) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_cue, alphasort);
    if (count < 0) return davit_fail(scope, "the cue folder %s cannot be read", folder);

    davit_status status = DAVIT_OK;
    for (int i = 0; i < count; i++) {
        if (status == DAVIT_OK) status = cue_load(scope, folder, entries[i]->d_name, source);
        free(entries[i]);
    }
    free(entries);
    return status;
}
