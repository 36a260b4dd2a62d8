#include "desk.h"

#include "schema/class.h"

#include <string.h>

struct desk desk;

static void hear(void *user, const struct finding *finding) {
    (void)user;
    size_t used = strlen(desk.findings);
    snprintf(desk.findings + used, sizeof desk.findings - used, "%s: %s\n",
             finding->feature ? finding->feature : "-", finding->text);
}

static void keep_message(void *user, const davit_message *message) {
    (void)user;
    snprintf(desk.log, sizeof desk.log, "%s %s: %s", davit_status_name(message->code),
             message->feature, message->text);
}

void desk_close(void) {
    ledger_free(&desk.ledger);
    registry_free(&desk.registry);
    contributor_free(BASE, &desk.game);
    names_free(BASE);
    ck_assert_uint_eq(desk.base.heap.blocks, 0);
}

void desk_start(void) {
    desk = (struct desk){.report = {.base = BASE, .hear = hear},
                         .registry.ledger = &desk.ledger,
                         .game.is_game = true,
                         .origin = {.holder = &desk.game, .code = &desk.game},
                         .viewer = {.holder = &desk.game, .code = &desk.game}};
    base_init(BASE, DAVIT_DESC(davit_host_desc, .log = keep_message));
    assert_good(name_intern(BASE, "host", &desk.game.name));
    assert_good(ledger_init(&desk.ledger, BASE, &(davit_table){0}, &desk.origin));
    assert_good(class_define(&desk.registry, desk.ledger.root,
                             DAVIT_DESC(davit_class_desc, .name = "Actor"), false, NULL));
}

static void close_at_end(void *unused) {
    (void)unused;
    desk_close();
}

void desk_open(void) {
    desk_start();
    test_defer(close_at_end, NULL);
}

void desk_check(const char *file, int line, davit_status got, davit_status wanted,
                const char *part) {
    if (got != wanted || !strstr(desk.base.error, part))
        test_fail(file, line, "wanted %s with \"%s\", but got %s with \"%s\"",
                  davit_status_name(wanted), part, davit_status_name(got), desk.base.error);
}

const char *json_write(const char *path, const char *json) {
    return file_write(path, json_of(json));
}

static void release(void *manifest) {
    manifest_release(BASE, manifest);
}

davit_status manifest_of(const char *json, struct manifest **manifest) {
    TRY(manifest_parse(&desk.report, json_of(json), manifest));
    test_defer(release, *manifest);
    return DAVIT_OK;
}

davit_status define_all(const char *json) {
    struct manifest *manifest = NULL;
    TRY(manifest_of(json, &manifest));
    TRY(manifest_define_types(&desk.report, manifest, &desk.registry, desk.ledger.root));
    return manifest_define_classes(&desk.report, manifest, &desk.registry, desk.ledger.root);
}

davit_status resolve_names(const struct catalogue_desc *desc, const struct requirement *roots,
                           uint32_t count, unsigned roles, const char **names) {
    struct catalogue *catalogue = NULL;
    TRY(catalogue_open(BASE, desc, &catalogue));
    struct resolution resolution = {0};
    davit_status status =
        catalogue_resolve(catalogue, &desk.report, roots, count, roles, &resolution);
    struct builder builder;
    FILE *stream = builder_open(&builder);
    VEC_EACH(feature, &resolution.features) {
        fprintf(stream, "%s%s", feature == resolution.features.items ? "" : " ",
                name_text(BASE, feature->manifest->name));
    }
    *names = builder_text(&builder);
    resolution_free(BASE, &resolution);
    catalogue_close(catalogue);
    return status;
}

FILE *builder_open(struct builder *builder) {
    builder->stream = open_memstream(&builder->text, &builder->size);
    assert_that(builder->stream);
    return builder->stream;
}

char *builder_text(struct builder *builder) {
    assert_that(fclose(builder->stream) == 0);
    return test_keep(builder->text);
}
