#include "tools/options.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SHARED_COUNT = 6, LIMIT_COUNT = 3 };

struct parser {
    struct invocation *call;
    const struct option *tables[3];
    struct option shared[SHARED_COUNT + 1], limits[LIMIT_COUNT + 1];
    bool has_limit[LIMIT_COUNT];
    bool help, version;
};

static void parser_init(struct parser *parser, struct invocation *call, const struct usage *usage) {
    static const struct option none = {0};
    *parser = (struct parser){
        .call = call,
        .tables = {usage->options ? usage->options : &none,
                   usage->runs_scripts ? parser->limits : &none, parser->shared},
        .limits =
            {
                {"--lua-instructions", "N",
                 "the most that one callback of a script runs (50 million)",
                 .flag = &parser->has_limit[0], .count = &call->limits.instructions},
                {"--lua-bytes", "N", "the most memory that one feature's script keeps (64 MiB)",
                 .flag = &parser->has_limit[1], .count = &call->limits.bytes},
                {"--lua-failures", "N", "frames with an error that quarantine a script (60)",
                 .flag = &parser->has_limit[2], .count = &call->limits.failures},
            },
        .shared = {
            {"--path", "DIR", "look for features in DIR; repeatable", .list = &call->paths},
            {"--seed", "N", "seed all that is random", .count = &call->seed},
            {"--json", NULL, "print results as JSON, and nothing else on stdout",
             .flag = &call->json},
            {"--verbose", NULL, "log debug messages too", .flag = &call->verbose},
            {"--help", NULL, "print this help", .flag = &parser->help},
            {"--version", NULL, "print the version", .flag = &parser->version},
        }};
}

static const struct option *parser_find(const struct parser *parser, const char *name) {
    if (!strcmp(name, "-h")) name = "--help";
    for (size_t i = 0; i < COUNT_OF(parser->tables); i++) {
        for (const struct option *option = parser->tables[i]; option->name; option++) {
            if (!strcmp(option->name, name)) return option;
        }
    }
    return NULL;
}

int usage_fail(const struct invocation *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_format_list(format, arguments);
    va_end(arguments);
    fprintf(stderr, "error: %s\nTry '%s%s%s --help'.\n", text, call->program,
            call->command ? " " : "", call->command ? call->command : "");
    free(text);
    return EXIT_USAGE;
}

int usage_unknown(const struct invocation *call, const char *what, const char *word,
                  struct words *known) {
    char *hint = words_hint(known, word);
    usage_fail(call, "unknown %s '%s'%s", what, word, hint);
    free(hint);
    words_free(known);
    return EXIT_USAGE;
}

int file_fail(const char *verb, const char *path) {
    fprintf(stderr, "error: cannot %s %s: %s\n", verb, path, strerror(errno));
    return EXIT_FOUND;
}

static int refuse_option(const struct parser *parser, const char *name) {
    struct words known = {0};
    for (size_t i = 0; i < COUNT_OF(parser->tables); i++) {
        for (const struct option *option = parser->tables[i]; option->name; option++)
            words_add(&known, option->name);
    }
    return usage_unknown(parser->call, "option", name, &known);
}

static int option_store(const struct invocation *call, const struct option *option,
                        const char *value) {
    if (!option->argument && value) return usage_fail(call, "%s takes no value", option->name);
    if (option->flag) *option->flag = true;
    if (!option->argument) return EXIT_GOOD;
    if (!value || !*value) return usage_fail(call, "%s needs %s", option->name, option->argument);
    if (option->count && !text_to_count(value, option->count))
        return usage_fail(call, "%s needs a whole number, not '%s'", option->name, value);
    if (option->text) *option->text = value;
    if (option->list) words_add(option->list, value);
    return EXIT_GOOD;
}

/* Reads "--name", "--name VALUE" or "--name=VALUE", and leaves `*at` on its last word. */
static int parse_option(const struct parser *parser, size_t *at) {
    char **words = parser->call->arguments.items;
    const char *value = strchr(words[*at], '=');
    char *name = must_have(strndup(words[*at], strcspn(words[*at], "=")));
    const struct option *option = parser_find(parser, name);
    if (value)
        value++;
    else if (option && option->argument)
        value = words[++*at];
    int status = option ? option_store(parser->call, option, value) : refuse_option(parser, name);
    free(name);
    return status;
}

static int parse_arguments(const struct parser *parser) {
    struct invocation *call = parser->call;
    bool options_ended = false;
    int status = EXIT_GOOD;
    for (size_t at = 0; at < call->arguments.count && status == EXIT_GOOD; at++) {
        const char *word = call->arguments.items[at];
        if (options_ended || word[0] != '-' || !word[1])
            words_add(&call->operands, word);
        else if (!strcmp(word, "--"))
            options_ended = true;
        else
            status = parse_option(parser, &at);
    }
    return status;
}

static int check_limits(const struct parser *parser) {
    struct invocation *call = parser->call;
    for (const struct option *option = parser->limits; option->name; option++) {
        if (!*option->flag) continue;
        if (scripting_lack()) return usage_fail(call, "%s: %s", option->name, scripting_lack());
        uint64_t most = option->count == &call->limits.failures ? UINT32_MAX : INT64_MAX;
        if (!*option->count || *option->count > most)
            return usage_fail(call, "%s takes 1 to %" PRIu64, option->name, most);
        words_take(&call->limit_options, text_format("%s=%" PRIu64, option->name, *option->count));
    }
    return EXIT_GOOD;
}

static void print_options(FILE *out, const struct option *options) {
    for (const struct option *option = options; option->name; option++) {
        char *left = text_format("%s %s", option->name, option->argument ? option->argument : "");
        if (strlen(left) > 20)
            fprintf(out, "  %s\n  %20s %s\n", left, "", option->help);
        else
            fprintf(out, "  %-20s %s\n", left, option->help);
        free(left);
    }
}

void options_print_shared(FILE *out) {
    struct invocation unused = {0};
    struct parser parser;
    parser_init(&parser, &unused, &(struct usage){0});
    print_options(out, parser.shared);
}

bool option_takes_value(const char *word) {
    struct invocation unused = {0};
    struct parser parser;
    parser_init(&parser, &unused, &(struct usage){.runs_scripts = true});
    const struct option *option = parser_find(&parser, word);
    return option && option->argument;
}

static void print_help(const struct parser *parser, const struct usage *usage) {
    const struct invocation *call = parser->call;
    fprintf(call->out, "usage: %s %s %s [OPTION]...\n\n%s\n\n", call->program, call->command,
            usage->operands, usage->summary);
    for (size_t i = 0; i < COUNT_OF(parser->tables); i++)
        print_options(call->out, parser->tables[i]);
}

static void add_environment_paths(struct words *paths) {
    const char *variable = getenv("DAVIT_PATH");
    char *list = text_copy(variable ? variable : ""), *rest = list;
    for (const char *path; (path = strsep(&rest, ":")) != NULL;) {
        if (*path) words_add(paths, path);
    }
    free(list);
}

/* Plugins may print. Results keep the real stdout, and everything else gets stderr. */
static void reserve_stdout(struct invocation *call) {
    fflush(stdout);
    int real = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (real < 0) return;
    call->out = must_have(fdopen(real, "w"));
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

void options_restore_stdout(struct invocation *call) {
    if (call->out == stdout) return;
    fflush(stdout);
    dup2(fileno(call->out), STDOUT_FILENO);
    fclose(call->out);
    call->out = stdout;
}

void options_free(struct invocation *call) {
    options_restore_stdout(call);
    words_free(&call->arguments);
    words_free(&call->operands);
    words_free(&call->paths);
    words_free(&call->limit_options);
}

bool options_parse(struct invocation *call, const struct usage *usage, int *status) {
    struct parser parser;
    parser_init(&parser, call, usage);
    *status = parse_arguments(&parser);
    if (*status == EXIT_GOOD) *status = check_limits(&parser);
    if (*status != EXIT_GOOD) return false;

    if (parser.help) {
        print_help(&parser, usage);
    } else if (parser.version) {
        fputs(VERSION_LINE, call->out);
    } else if (call->operands.count < usage->least) {
        *status = usage_fail(call, "%s needs %s", call->command, usage->operands);
    } else if (call->operands.count > usage->most) {
        *status = usage_fail(call, "unexpected argument '%s'", call->operands.items[usage->most]);
    } else {
        add_environment_paths(&call->paths);
        if (call->json && call->out == stdout) reserve_stdout(call);
        return true;
    }
    return false;
}

const char *role_name(davit_role role) {
    return role == DAVIT_SERVER ? "server" : role == DAVIT_CLIENT ? "client" : "standalone";
}

bool role_parse(const char *text, davit_role *role) {
    for (*role = DAVIT_STANDALONE; *role <= DAVIT_CLIENT; ++*role) {
        if (davit_text_equal(text, role_name(*role))) return true;
    }
    return false;
}
