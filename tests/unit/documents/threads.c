/* cJSON keeps its error in a global, which two hosts must not write at once. */
#include "support.h"

#include "base/names.h"
#include "manifest/manifest.h"

#include <pthread.h>
#include <string.h>

enum { ROUNDS = 300 };

struct worker {
    pthread_t thread;
    const char *name, *good, *bad, *complaint;
    int right;
};

static void *read_manifests(void *user) {
    struct worker *worker = user;
    struct base base;
    base_init(&base, DAVIT_DESC(davit_host_desc, .seed = 1));
    for (int i = 0; i < ROUNDS; i++) {
        struct report report = {.base = &base};
        struct manifest *manifest = NULL;
        if (manifest_parse(&report, worker->bad, &manifest) == DAVIT_SYNTAX &&
            strstr(base.error, worker->complaint) &&
            manifest_parse(&report, worker->good, &manifest) == DAVIT_OK)
            worker->right += strcmp(name_text(&base, manifest->name), worker->name) == 0;
        manifest_release(&base, manifest);
    }
    names_free(&base);
    return NULL;
}

TEST(two_threads_each_get_their_own_results_and_errors) {
    struct worker workers[] = {{.name = "a",
                                .good = json_of("{'name':'a','version':1.5}"),
                                .bad = "{]",
                                .complaint = ":1:2:"},
                               {.name = "b",
                                .good = json_of("{'name':'b','version':2.5}"),
                                .bad = "\n{",
                                .complaint = ":2:2:"}};
    for (int i = 0; i < LENGTH(workers); i++)
        assert_that(pthread_create(&workers[i].thread, NULL, read_manifests, &workers[i]) == 0);
    for (int i = 0; i < LENGTH(workers); i++) {
        assert_that(pthread_join(workers[i].thread, NULL) == 0);
        ck_assert_int_eq(workers[i].right, ROUNDS);
    }
}
