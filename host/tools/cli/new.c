/* davit new: writes a feature from the templates in sdk/templates. */
#include "inspect/inspect.h"
#include "tools/cli/commands.h"
#include "tools/json.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_NAME = 128 };

static const struct pattern {
    const char *set, *name, *text;
} templates[] = {
#include <templates.inc>
};

/* A project has a set of templates, but for the sources of other languages. */
static const struct language {
    const char *name, *set, *source;
    const char *cmake; /* "" if there is nothing to build */
} languages[] = {{"c", "feature", "@name@.c", "C"},
                 {"c++", "feature", "@name@.cpp", "CXX"},
                 {"lua", "script", "main.lua", ""}};

/* What goes in a template's blanks, and what has been made of them. */
struct project {
    const char *folder;
    const struct language *language;
    char *name, *prefix, *soak;
    bool has_package; /* `prefix` has davit's CMake files */
    struct words files;
};

static bool is_script(const struct project *project) {
    return !*project->language->cmake;
}

static bool is_plain(char c) {
    return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_';
}

/* The folder's own name, with _ for what JSON, CMake or the console would need quoted. */
static char *name_from_folder(const char *folder) {
    char *real = realpath(folder, NULL);
    char *path = real ? real : text_copy(folder);
    for (size_t end = strlen(path); end > 0 && path[end - 1] == '/';) path[--end] = '\0';
    char *name = text_copy(basename(path));
    free(path);

    for (char *at = name; *at;) {
        uint32_t code = 0;
        size_t length = davit_inspect_utf8(at, &code);
        bool is_wide = length && code >= 0xa0; /* beyond ASCII, and no control character */
        if (!is_wide && !is_plain(*at) && (*at != '-' || at == name)) *at = '_';
        at += is_wide ? length : 1;
    }
    return name;
}

static char *cmake_escape(const char *text) {
    return text_quote(text, "", "\\\"$;", "\\");
}

/* The real folder `levels` above a path; "" if there is none. */
static char *folder_above(const char *path, int levels) {
    char *folder = realpath(path, NULL);
    while (folder && levels--) {
        char *above = text_folder(folder);
        free(folder);
        folder = above;
    }
    return folder ? folder : text_copy("");
}

static bool has_package(const char *prefix) {
    const char *const libraries[] = {"lib", DAVIT_INSTALLED_LIBRARIES};
    bool found = false;
    for (size_t i = 0; *prefix && !found && i < COUNT_OF(libraries); i++) {
        char *file = text_format("%s/%s/cmake/davit/davit-config.cmake", prefix, libraries[i]);
        found = access(file, R_OK) == 0;
        free(file);
    }
    return found;
}

/* The davit program is in its package, and a game may ship one. Otherwise it is the one that the
 * game was built with: installed, or a build folder. */
static void package_find(struct project *project, const davit_cli_desc *game) {
    const char *header = davit_detail_cli_header; /* NULL if the game was compiled against 1.0 */
    char *prefixes[] = {folder_above("/proc/self/exe", 2),
                        folder_above(game->stock_path ? game->stock_path : "", 2),
                        folder_above(header ? header : "", 3), text_copy(DAVIT_BUILD_FOLDER)};
    size_t at = 0;
    while (at < COUNT_OF(prefixes) && !has_package(prefixes[at])) at++;
    project->has_package = at < COUNT_OF(prefixes);
    project->prefix = cmake_escape(prefixes[project->has_package ? at : 0]);
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) free(prefixes[i]);
}

/* A feature for a game is soaked with the game's classes and services. */
static char *soak_argument(const davit_cli_desc *game) {
    if (!game->size) return text_copy("SOAK");
    char *program = folder_above("/proc/self/exe", 0), *escaped = cmake_escape(program);
    char *argument = text_format("SOAK_WITH \"%s\"", escaped);
    free(escaped);
    free(program);
    return argument;
}

static char *blanks_fill(const struct project *project, const char *text) {
    const char *const blanks[][2] = {{"@source@", project->language->source},
                                     {"@language@", project->language->cmake},
                                     {"@name@", project->name},
                                     {"@prefix@", project->prefix},
                                     {"@soak@", project->soak}};
    char *result = text_copy(text);
    for (size_t i = 0; i < COUNT_OF(blanks); i++) {
        size_t done = 0;
        for (const char *blank; (blank = strstr(result + done, blanks[i][0]));) {
            done = (size_t)(blank - result);
            char *next = text_format("%.*s%s%s", (int)done, result, blanks[i][1],
                                     blank + strlen(blanks[i][0]));
            done += strlen(blanks[i][1]);
            free(result);
            result = next;
        }
    }
    return result;
}

/* The steps below return why they failed, for free(), or NULL. */

static char *name_check(const char *name) {
    if (!*name) return text_copy("the folder has no name to give the feature");
    if (strlen(name) > LONGEST_NAME)
        return text_format("a feature's name has at most %d bytes", LONGEST_NAME);
    if (davit_text_equal(name, "host"))
        return text_copy("the name 'host' belongs to the built-in feature; choose another folder");
    return NULL;
}

/* Makes the folder and those above it. One that exists may hold hidden files only, such as .git. */
static char *folder_prepare(const char *folder) {
    char *path = text_format("%s/", folder);
    int cause = 0;
    for (char *slash = path; !cause && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST) cause = errno;
        *slash = '/';
    }
    free(path);
    DIR *listing = cause ? NULL : opendir(folder);
    if (!listing) return text_format("cannot make %s: %s", folder, strerror(cause ? cause : errno));

    bool empty = true;
    for (const struct dirent *entry; empty && (entry = readdir(listing));)
        empty = entry->d_name[0] == '.';
    closedir(listing);
    return empty ? NULL : text_format("%s is not empty; choose a new folder", folder);
}

/* A hidden file that is there already is the user's, and stays. */
static char *template_write(struct project *project, const struct pattern *pattern) {
    char *name = blanks_fill(project, pattern->name);
    char *text = blanks_fill(project, pattern->text);
    char *path = text_format("%s/%s", project->folder, name);
    FILE *file = fopen(path, "wxe");
    bool good = !file && errno == EEXIST;
    if (file) {
        words_add(&project->files, path);
        good = fputs(text, file) >= 0;
        good = fclose(file) == 0 && good;
    }
    char *error = good ? NULL : text_format("cannot write %s: %s", path, strerror(errno));
    free(path);
    free(text);
    free(name);
    return error;
}

static bool is_wanted(const struct project *project, const struct pattern *pattern) {
    for (size_t i = 0; i < COUNT_OF(languages); i++) {
        if (!strcmp(pattern->name, languages[i].source)) return project->language == &languages[i];
    }
    return !strcmp(pattern->set, project->language->set);
}

static char *project_write(struct project *project) {
    if (is_script(project) && scripting_lack()) return text_copy(scripting_lack());
    char *error = name_check(project->name);
    if (!error) error = folder_prepare(project->folder);
    for (size_t i = 0; !error && i < COUNT_OF(templates); i++) {
        if (is_wanted(project, &templates[i])) error = template_write(project, &templates[i]);
    }
    for (size_t i = 0; error && i < project->files.count; i++) remove(project->files.items[i]);
    return error;
}

static void print_script_steps(FILE *out, const char *program) {
    fprintf(out,
            "  %s run try.json --watch\n\n"
            "While that runs, edit main.lua or feature.json and save. To look for mistakes:\n\n"
            "  %s check .\n"
            "  %s soak .\n",
            program, program, program);
}

static void print_build_steps(FILE *out, const struct project *project, const char *program) {
    fprintf(
        out,
        "  cmake -S . -B build && cmake --build build\n"
        "  %s soak .\n"
        "  %s run try.json --watch\n\n"
        "While that runs, edit %s%s or feature.json and build again. To look for memory errors:\n\n"
        "  cmake -S . -B build-asan -DSANITIZE=ON && cmake --build build-asan\n"
        "  ctest --test-dir build-asan --output-on-failure\n",
        program, program, project->name, strchr(project->language->source, '.'));
    if (!project->has_package)
        fputs("davit's SDK was not found. Install it, and give cmake -DCMAKE_PREFIX_PATH=FOLDER.\n",
              out);
}

static void report_text(const struct invocation *call, const struct project *project) {
    char *folder = text_for_shell(project->folder);
    /* The commands are for after the `cd`, where a relative path to the program would be wrong. */
    char *real =
        strchr(program_invocation_name, '/') ? realpath(program_invocation_name, NULL) : NULL;
    char *program = text_for_shell(real ? real : program_invocation_name);
    fprintf(call->out, "Wrote the feature %s. Next:\n\n  cd %s\n", project->name, folder);
    if (is_script(project))
        print_script_steps(call->out, program);
    else
        print_build_steps(call->out, project, program);
    free(program);
    free(real);
    free(folder);
}

static void report_json(const struct invocation *call, const struct project *project,
                        const char *error) {
    cJSON *reply = must_have(cJSON_CreateObject());
    json_add(reply, "ok", cJSON_CreateBool(!error));
    json_add_text(reply, "error", error);
    if (!error) {
        json_add_text(reply, "feature", project->name);
        json_add_words(reply, "files", &project->files);
    }
    json_print(call->out, reply);
    cJSON_Delete(reply);
}

static const struct language *language_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(languages); i++) {
        if (davit_text_equal(name, languages[i].name)) return &languages[i];
    }
    return NULL;
}

int command_new(struct invocation *call) {
    const char *lang = "c";
    const struct option options[] = {
        {"--lang", "LANGUAGE", "c, which is the default, c++ or lua", .text = &lang}, {0}};
    const struct usage usage = {
        "DIR", "Writes a feature, named after DIR, that runs and soaks clean as it is.", 1, 1,
        .options = options};
    int status;
    if (!options_parse(call, &usage, &status)) return status;
    const struct language *language = language_find(lang);
    if (!language) return usage_fail(call, "--lang takes c, c++ or lua, not '%s'", lang);

    const char *folder = call->operands.items[0];
    struct project project = {.folder = folder,
                              .language = language,
                              .name = name_from_folder(folder),
                              .soak = soak_argument(&call->game)};
    package_find(&project, &call->game);
    char *error = project_write(&project);
    if (call->json) report_json(call, &project, error);
    if (error) fprintf(stderr, "%s: %s\n", call->program, error);
    if (!error && !call->json) report_text(call, &project);

    status = error ? EXIT_FOUND : EXIT_GOOD;
    free(error);
    free(project.name);
    free(project.prefix);
    free(project.soak);
    words_free(&project.files);
    return status;
}
