/* The entry point: finds the command, and hands over to it. */
#include "tools/cli/commands.h"

#include <string.h>

static const struct command {
    const char *name, *operands, *summary;
    int (*run)(struct invocation *call);
} commands[] = {
    {"run", "[EXPERIENCE]", "run an experience, with a console or a script", command_run},
    {"check", "PATH...", "find what is wrong with features, experiences, levels and saves",
     command_check},
    {"dump", "SAVE", "print a save as JSON", command_dump},
    {"plan", "FROM TO", "show what a switch would keep, activate and deactivate", command_plan},
    {"soak", "TARGET...", "test that features can come and go for ever", command_soak},
    {"bisect", "EXPERIENCE", "find the features with which a script fails", command_bisect},
    {"header", "FEATURE", "write a C header for a feature's component types", command_header},
    {"new", "DIR", "start a feature", command_new},
};

static void print_help(FILE *out, const char *program) {
    fprintf(out, "usage: %s COMMAND [ARGUMENT]...\n\nCommands:\n", program);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        int used = fprintf(out, "  %-5s %s", commands[i].name, commands[i].operands);
        fprintf(out, "%*s %s\n", 22 - used, "", commands[i].summary);
    }
    fputs("\nOptions of every command:\n", out);
    options_print_shared(out);
    fprintf(out, "\n'%s COMMAND --help' lists a command's own options.\n", program);
}

static int run_no_command(const struct invocation *call) {
    if (words_have(&call->arguments, "--help") || words_have(&call->arguments, "-h")) {
        print_help(call->out, call->program);
        return EXIT_GOOD;
    }
    if (words_have(&call->arguments, "--version")) {
        fputs(VERSION_LINE, call->out);
        return EXIT_GOOD;
    }
    if (call->arguments.count)
        return usage_fail(call, "a command must go with '%s'", call->arguments.items[0]);
    print_help(stderr, call->program);
    return EXIT_USAGE;
}

static int run_command(struct invocation *call, const char *name) {
    if (!strcmp(name, "help")) {
        words_add(&call->arguments, "--help");
        if (call->arguments.items[0][0] == '-') return run_no_command(call);
        name = call->arguments.items[0];
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(commands[i].name, name)) continue;
        call->command = commands[i].name;
        return commands[i].run(call);
    }
    struct words known = {0};
    for (size_t i = 0; i < COUNT_OF(commands); i++) words_add(&known, commands[i].name);
    return usage_unknown(call, "command", name, &known);
}

/* Shared options may come before the command. Gives its place, or `argc` if there is none. */
static int find_command(int argc, char **argv) {
    int at = 1;
    while (at < argc && argv[at][0] == '-') at += option_takes_value(argv[at]) ? 2 : 1;
    return at < argc ? at : argc;
}

int davit_cli_main(int argc, char **argv, const davit_cli_desc *desc) {
    struct invocation call = {.program = argc > 0 ? basename(argv[0]) : "davit", .out = stdout};
    if (desc) memcpy(&call.game, desc, desc->size < sizeof *desc ? desc->size : sizeof *desc);
    int command = find_command(argc, argv);
    for (int i = 1; i < argc; i++) {
        if (i != command) words_add(&call.arguments, argv[i]);
    }

    int status = command < argc ? run_command(&call, argv[command]) : run_no_command(&call);
    if ((fflush(call.out) || ferror(call.out)) && status == EXIT_GOOD) {
        fputs("error: cannot write to stdout\n", stderr);
        status = EXIT_FOUND;
    }
    options_free(&call);
    return status;
}
