/* The list of commands, and the two that are about the console itself. */
#include "tools/console/command.h"

#include <stdlib.h>
#include <string.h>

static davit_status order_quit(struct order *order) {
    order->console->has_quit = order->has_acted = true;
    return DAVIT_OK;
}

/* It frees `name`. */
static char *usage_of(char *name, const struct command *command) {
    char *usage =
        name ? text_format("%s%s%s", name, *command->arguments ? " " : "", command->arguments)
             : NULL;
    free(name);
    return usage;
}

char *command_usage(const struct console *console, const struct command *command) {
    const struct offered *offered = &console->offered;
    return usage_of(command == &offered->command ? offered_name(offered) : text_copy(command->name),
                    command);
}

/* It frees `usage`. */
static void describe_command(struct order *order, cJSON *list, char *usage,
                             const struct command *command) {
    enum { COLUMN = 28 };
    if (!usage) return;
    cJSON *item = json_add(list, NULL, cJSON_CreateObject());
    json_add_text(item, "usage", usage);
    json_add_text(item, "summary", command->summary);
    if (strlen(usage) > COLUMN)
        fprintf(order->text, "%s\n%*s %s\n", usage, COLUMN, "", command->summary);
    else
        fprintf(order->text, "%-*s %s\n", COLUMN, usage, command->summary);
    free(usage);
}

static davit_status order_help(struct order *order) {
    cJSON *list = json_add(order->json, "commands", cJSON_CreateArray());
    const struct command *command = console_commands;
    if (order->count) {
        DAVIT_TRY(command_need(order->console, order->words[0], &command));
        describe_command(order, list, command_usage(order->console, command), command);
        return DAVIT_OK;
    }
    for (; command->name; command++)
        describe_command(order, list, command_usage(order->console, command), command);
    struct offered_list offered = offered_list(order->console);
    for (size_t i = 0; i < offered.count; i++) {
        const struct offered *item = &offered.items[i];
        describe_command(order, list, usage_of(offered_name(item), &item->command), &item->command);
    }
    free(offered.items);
    return DAVIT_OK;
}

const struct command console_commands[] = {
    {"spawn", "CLASS [count=N] [name=NAME] [owner=ACTOR] [TYPE.FIELD=VALUE]...", "spawn actors",
     order_spawn, true},
    {"destroy", "ACTOR", "destroy an actor, and all that it owns", order_destroy, true},
    {"ready", "ACTOR FACT", "state a fact", order_ready, true},
    {"unready", "ACTOR FACT", "withdraw it", order_unready, true},
    {"tag", "ACTOR TAG", "add a tag", order_tag, true},
    {"untag", "ACTOR TAG", "remove it", order_untag, true},
    {"emit", "ACTOR|world EVENT [FIELD=VALUE]...", "send an event", order_emit, true},
    {"get", "ACTOR TYPE.FIELD", "read a field", order_get, false},
    {"set", "ACTOR TYPE.FIELD VALUE", "set a field, under any overrides", order_set, true},
    {"expect", "ACTOR TYPE.FIELD OP VALUE", "fail unless a field compares so", order_expect, false},
    {"setting", "SETTING [VALUE]", "read or set a setting of the world", order_setting, true},
    {"settings", "", "list the settings, with their ranges", order_settings, false},
    {"context", "ACTOR", "show its context root and its owner", order_context, false},
    {"reroot", "ACTOR [ROOT]", "give it another root, or make it its own", order_reroot, false},
    {"own", "ACTOR [OWNER]", "hand it to another owner, or to the world", order_own, false},
    {"activate", "FEATURE", "hold a feature active", order_activate, false},
    {"deactivate", "FEATURE", "let go of it", order_deactivate, false},
    {"disable", "FEATURE", "take it out, whoever holds it, until a reload", order_disable, false},
    {"switch", "EXPERIENCE|none", "switch to another experience", order_switch, false},
    {"reload", "[FEATURE]", "reload a feature, or the experience", order_reload, false},
    {"level", "in|out|travel FILE", "stream a level in or out, or travel to it", order_level, true},
    {"save", "FILE", "save the world to a file", order_save, false},
    {"load", "FILE [purge=true]", "replace the world with a saved one", order_load, false},
    {"tick", "[N]", "run frames", order_tick, false},
    {"pause", "", "let no frame run but by `tick`", order_pause, false},
    {"resume", "", "let them run again", order_resume, false},
    {"world", "[WORLD]", "send commands to another world, or list them", order_world, false},
    {"census", "", "count what the world holds", order_census, false},
    {"features", "", "list active features, holders and tick times", order_features, false},
    {"actors", "[CLASS] [tag=TAG] [with=TYPE] [root=ACTOR] [limit=N]", "find actors", order_actors,
     false},
    {"ledger", "[FEATURE]", "show who holds what", order_ledger, false},
    {"explain", "ACTOR", "show who put each thing on it, and what waits", order_explain, false},
    {"show", "ACTOR", "show its components, facts and tags", order_show, false},
    {"why", "ACTOR TYPE.FIELD", "show a field's base and overrides", order_why, false},
    {"types", "[TYPE]", "list component types and their fields", order_types, false},
    {"help", "[COMMAND]", "show this list", order_help, false},
    {"quit", "", "end the run", order_quit, false},
    {0},
};

bool command_needs_world(const struct command *command) {
    return command->run != order_quit && command->run != order_help &&
           command->run != order_pause && command->run != order_resume &&
           command->run != order_world;
}

const struct command *command_among(const struct command *commands, const char *name) {
    for (const struct command *command = commands; command && command->name; command++) {
        if (davit_text_equal(command->name, name)) return command;
    }
    return NULL;
}

const struct command *command_find(const char *name) {
    return command_among(console_commands, name);
}

void commands_list(struct console *console, struct words *names) {
    for (const struct command *command = console_commands; command->name; command++)
        words_add(names, command->name);
    struct offered_list offered = offered_list(console);
    for (size_t i = 0; i < offered.count; i++) words_take(names, offered_name(&offered.items[i]));
    free(offered.items);
}

davit_status command_need(struct console *console, const char *name,
                          const struct command **command) {
    *command = command_find(name);
    if (*command) return DAVIT_OK;
    *command = &console->offered.command;
    davit_status status = offered_find(console, name, &console->offered);
    if (shortage_has_come()) return DAVIT_NO_MEMORY;
    if (status != DAVIT_ABSENT) return status;
    struct words known = {0};
    commands_list(console, &known);
    console_refuse(console, "command", name, &known);
    return DAVIT_UNKNOWN_NAME;
}
