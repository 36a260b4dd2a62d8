/* `davit bisect`: finds the features with which a script fails, by running it with fewer. */
#include "tools/cli/bisect_survey.h"
#include "tools/cli/bisect_trial.h"
#include "tools/cli/commands.h"
#include "tools/folders.h"
#include "tools/interrupt.h"
#include "tools/json.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEFAULT_TIMEOUT = 10 };

struct bisect {
    const struct invocation *call;
    struct bisect_conditions conditions;
    uint64_t tries;
    char *experience, *script; /* absolute */
    struct graph graph;

    struct bisect_trial first; /* with all features. Its first mishap is the fault. */
    uint64_t runs;
    int stop; /* as in a trial */
};

/* Its links stay in it, since they decide what is beside it. */
static void add_absolute(struct words *words, const char *path) {
    char *folder = *path == '/' ? NULL : getcwd(NULL, 0);
    words_take(words, folder ? text_format("%s/%s", folder, path) : text_copy(path));
    free(folder);
}

static void add_option(struct words *words, const char *name, const char *value) {
    words_add(words, name);
    words_add(words, value);
}

/* What is listed is named even if it is required, since being listed can matter. */
static void add_selection(const struct graph *graph, const bool *set, struct words *words) {
    size_t count = set_count(graph, set);
    if (count == graph->count) return;
    if (!count) add_option(words, "--only", "host");
    bool *heads = set_heads(graph, set);
    for (size_t i = 0; i < graph->count; i++) {
        if (heads[i] || (set[i] && graph->features[i].is_listed))
            add_option(words, "--only", graph->features[i].name);
    }
    free(heads);
}

/* The arguments of `run` for a set, or with NULL for all. Trials and the printed command have the
 * same ones. */
static void add_arguments(const struct bisect *bisect, const bool *set, struct words *words) {
    const struct invocation *call = bisect->call;
    words_add(words, bisect->experience);
    for (size_t i = 0; i < call->paths.count; i++) {
        words_add(words, "--path");
        add_absolute(words, call->paths.items[i]);
    }
    char seed[DAVIT_NUMBER_SIZE];
    snprintf(seed, sizeof seed, "%" PRIu64, call->seed);
    if (call->seed) add_option(words, "--seed", seed);
    words_add_all(words, &call->limit_options);
    add_option(words, "--script", bisect->script);
    if (set) add_selection(&bisect->graph, set, words);
    for (size_t i = 1; i < call->operands.count; i++) words_add(words, call->operands.items[i]);
}

static char *spell_command(const struct bisect *bisect, const bool *set) {
    struct words words = {0}, spelled = {0};
    if (strchr(program_invocation_name, '/'))
        add_absolute(&words, program_invocation_name);
    else
        words_add(&words, program_invocation_name);
    words_add(&words, "run");
    add_arguments(bisect, set, &words);
    for (size_t i = 0; i < words.count; i++) words_take(&spelled, text_for_shell(words.items[i]));
    char *command = words_join(&spelled, " ");
    words_free(&spelled);
    words_free(&words);
    return command;
}

static void show_progress(const struct bisect *bisect, size_t count,
                          const struct bisect_trial *trial, const struct mishap *fault) {
    static const char *const verdicts[] = {"shows nothing", "no fault", "another value", "fault"};
    enum sign sign = fault ? bisect_trial_sign(trial, fault) : SIGN_CLEAN;
    const struct mishap *last = trial->count ? &trial->mishaps[trial->count - 1] : NULL;
    if (last && last->kind == MISHAP_COMMAND) sign = SIGN_NOTHING;
    char *cause = last && sign == SIGN_NOTHING ? mishap_describe(last) : NULL;
    fprintf(stderr, "run %" PRIu64 ", %zu of %zu features: %s%s%s\n", bisect->runs, count,
            bisect->graph.count, verdicts[sign], cause ? "; " : "", cause ? cause : "");
    free(cause);
}

static struct bisect_trial run_trial(struct bisect *bisect, const bool *set) {
    struct words arguments = {0};
    add_arguments(bisect, set, &arguments);
    struct bisect_trial trial = bisect_trial_run(&bisect->conditions, &arguments);
    words_free(&arguments);
    bisect->runs++;
    bisect->stop = trial.stop;
    if (!trial.stop)
        show_progress(bisect, set ? set_count(&bisect->graph, set) : bisect->graph.count, &trial,
                      set ? bisect->first.mishaps : trial.mishaps);
    return trial;
}

static enum sign run_set(void *user, const bool *set) {
    struct bisect *bisect = user;
    struct bisect_trial trial = run_trial(bisect, set);
    enum sign sign = bisect_trial_sign(&trial, bisect->first.mishaps);
    bisect_trial_free(&trial);
    return sign;
}

static cJSON *begin_reply(const struct bisect *bisect, bool is_ok) {
    cJSON *json = must_have(cJSON_CreateObject());
    json_add(json, "ok", cJSON_CreateBool(is_ok));
    json_add_count(json, "runs", bisect->runs);
    return json;
}

static void send_reply(const struct bisect *bisect, cJSON *json) {
    if (bisect->call->json) json_print(bisect->call->out, json);
    cJSON_Delete(json);
}

static int send_error(const struct bisect *bisect, const char *error) {
    cJSON *json = begin_reply(bisect, false);
    json_add_text(json, "error", error);
    send_reply(bisect, json);
    return EXIT_FOUND;
}

static int give_up(const struct bisect *bisect, const char *why) {
    char *seen = mishap_describe(bisect->first.mishaps), *error = text_format("%s: %s", why, seen);
    fprintf(stderr, "error: %s\n", error);
    int status = send_error(bisect, error);
    free(error);
    free(seen);
    return status;
}

static int report_no_fault(const struct bisect *bisect) {
    cJSON *json = begin_reply(bisect, true);
    json_add(json, "features", cJSON_CreateArray());
    send_reply(bisect, json);
    if (!bisect->call->json)
        fprintf(bisect->call->out,
                "no fault in %" PRIu64 " run%s with all features; if it comes and goes, raise "
                "--tries\n",
                bisect->runs, plural(bisect->runs));
    return EXIT_GOOD;
}

/* Adds the names to the reply and, if they are worth a line, prints them. */
static void report_set(const struct bisect *bisect, cJSON *json, const char *key, const bool *set,
                       bool is_worth_a_line) {
    struct words names = {0};
    set_names(&bisect->graph, set, &names);
    words_sort(&names);
    json_add_words(json, key, &names);
    char *list = words_join(&names, ", ");
    if (is_worth_a_line && !bisect->call->json)
        fprintf(bisect->call->out, "%-9s %s\n", key, names.count ? list : "none");
    free(list);
    words_free(&names);
}

static void report_sets(const struct bisect *bisect, const struct search_result *result,
                        cJSON *json) {
    const struct graph *graph = &bisect->graph;
    bool *heads = set_heads(graph, result->listed), *required = set_make(graph, NULL);
    for (size_t i = 0; i < graph->count; i++) required[i] = result->listed[i] && !heads[i];
    report_set(bisect, json, "features", heads, true);
    report_set(bisect, json, "required", required, set_count(graph, required) > 0);
    report_set(bisect, json, "culprits", result->culprits,
               memcmp(heads, result->culprits, graph->count * sizeof *heads) != 0);
    free(required);
    free(heads);
}

static void print_notes(FILE *out, const struct search_result *result) {
    if (result->is_flaky)
        fprintf(out, "The fault comes and goes, so each set had up to %" PRIu64 " runs.\n",
                result->tries);
    if (result->follows_value)
        fputs("The expect fails without these too, but it takes them all to give that value.\n",
              out);
    if (result->has_other_cause)
        fputs("The fault has another cause too. Bisect again when this one is mended.\n", out);
}

static int report_found(const struct bisect *bisect, const struct search_result *result) {
    static const char *const kinds[] = {"expect", "crash", "hang"};
    const struct invocation *call = bisect->call;
    char *fault = mishap_describe(bisect->first.mishaps);
    char *command = spell_command(bisect, result->least);
    cJSON *json = begin_reply(bisect, false);
    if (!call->json) fprintf(call->out, "fault     %s\n", fault);
    report_sets(bisect, result, json);
    if (!call->json) {
        fprintf(call->out, "runs      %" PRIu64 "\n", bisect->runs);
        print_notes(call->out, result);
        fprintf(call->out, "To see it:\n  %s\n", command);
    }
    json_add_text(json, "kind", kinds[bisect->first.mishaps->kind]);
    json_add_text(json, "fault", fault);
    json_add(json, "flaky", cJSON_CreateBool(result->is_flaky));
    json_add(json, "same_value", cJSON_CreateBool(result->follows_value));
    json_add(json, "other_cause", cJSON_CreateBool(result->has_other_cause));
    json_add_text(json, "command", command);
    send_reply(bisect, json);
    free(command);
    free(fault);
    return EXIT_FOUND;
}

static int report_stop(const struct bisect *bisect) {
    if (bisect->stop != EXIT_USAGE)
        send_error(bisect, interrupt_has_come() ? "interrupted" : "a run could not start");
    return bisect->stop;
}

static int find_fault(struct bisect *bisect) {
    while (bisect->runs < bisect->tries && !bisect->first.count && !bisect->stop)
        bisect->first = run_trial(bisect, NULL);
    if (bisect->stop) return report_stop(bisect);
    if (!bisect->first.count) return report_no_fault(bisect);
    enum mishap_kind kind = bisect->first.mishaps->kind;
    if (kind == MISHAP_COMMAND)
        return give_up(bisect, "the script does not run with all features, so no run can show a "
                               "fault");

    bool was_missed = bisect->runs > 1;
    struct search_result result =
        search_run(&(struct search_desc){.graph = &bisect->graph,
                                         .run = run_set,
                                         .user = bisect,
                                         .is_expect = kind == MISHAP_EXPECT,
                                         .tries = bisect->tries});
    result.is_flaky |= was_missed;
    int status = result.end == SEARCH_FOUND ? report_found(bisect, &result)
                 : result.end == SEARCH_STOPPED
                     ? report_stop(bisect)
                     : give_up(bisect, "the fault is too rare to follow");
    search_result_free(&result);
    return status;
}

/* `run` judges the rest of them. */
static int check_run_options(const struct invocation *call) {
    static const char *const taken[] = {"--only", "--script"};
    for (size_t i = 1; i < call->operands.count; i++) {
        const char *word = call->operands.items[i];
        if (i == 1 && *word != '-') return usage_fail(call, "unexpected argument '%s'", word);
        for (size_t j = 0; j < COUNT_OF(taken); j++) {
            if (strcspn(word, "=") == strlen(taken[j]) &&
                !strncmp(word, taken[j], strlen(taken[j])))
                return usage_fail(call, "%s is for bisect to give to run", taken[j]);
        }
    }
    return EXIT_GOOD;
}

static int find_script(struct bisect *bisect, const char *script) {
    if (!script) return usage_fail(bisect->call, "bisect needs --script FILE");
    struct stat about;
    bool is_stdin = !strcmp(script, "-");
    if (!is_stdin && (stat(script, &about) || access(script, R_OK)))
        return file_fail("read", script);
    if (is_stdin || !S_ISREG(about.st_mode))
        return usage_fail(bisect->call, "each run reads the script, so '%s' must be a plain file",
                          script);
    bisect->script = realpath(script, NULL);
    return bisect->script ? EXIT_GOOD : file_fail("read", script);
}

static int bisect_in_scratch(struct bisect *bisect) {
    interrupts_catch();
    char *scratch = scratch_make("davit-bisect");
    bisect->conditions.scratch = scratch;
    int status = scratch ? find_fault(bisect) : file_fail("make", "a folder under TMPDIR");
    if (scratch) scratch_remove(scratch);
    free(scratch);
    interrupts_release();
    return status;
}

int command_bisect(struct invocation *call) {
    struct bisect bisect = {.call = call, .tries = 1};
    const char *script = NULL;
    uint64_t timeout = DEFAULT_TIMEOUT;
    const struct option options[] = {
        {"--script", "FILE", "the console commands that show the fault", .text = &script},
        {"--timeout", "SECONDS", "a load, a command or a frame that takes longer is a hang (10)",
         .count = &timeout},
        {"--tries", "N", "runs of each set, for a fault that comes and goes (1)",
         .count = &bisect.tries},
        {0}};
    const struct usage usage = {
        "EXPERIENCE",
        "Finds a smallest set of the experience's features with which an `expect` of the\nscript "
        "fails, or the run crashes or hangs. Options after `--` go to `run`.",
        1,
        SIZE_MAX,
        options,
        .runs_scripts = true};
    int status;
    if (!options_parse(call, &usage, &status)) return status;
    if (!timeout || !bisect.tries)
        return usage_fail(call, "%s must be at least 1", timeout ? "--tries" : "--timeout");
    bisect.conditions = (struct bisect_conditions){.call = call, .timeout = (double)timeout};

    status = check_run_options(call);
    if (status == EXIT_GOOD) status = find_script(&bisect, script);
    if (status == EXIT_GOOD) {
        bisect.experience = bisect_survey(call, bisect.conditions.timeout, &bisect.graph);
        status = bisect.experience ? bisect_in_scratch(&bisect) : EXIT_FOUND;
    }
    bisect_trial_free(&bisect.first);
    graph_free(&bisect.graph);
    free(bisect.experience);
    free(bisect.script);
    return status;
}
