/* Every allocation of the readers and the loader fails in turn, once and from then on. */
#include "desk.h"

#include "feature/loader.h"

#include <string.h>

static davit_status bind_all(const struct experience *experience) {
    const davit_action_desc *desc =
        DAVIT_DESC(davit_action_desc, .name = "t",
                   DAVIT_PARAMS(DAVIT_PARAM("with", COMPONENTS, 0), DAVIT_PARAM("field", FIELD, 0),
                                DAVIT_RECORD("more", DAVIT_PARAM_LIST, DAVIT_PARAM("any", ANY, 0),
                                             DAVIT_PARAM("file", PATH, 0))));
    TRY(action_type_define(&desk.registry, desk.ledger.root, desc, NULL));
    for (uint32_t i = 0; i < experience->actions.count; i++) {
        struct binding binding = {0};
        TRY(action_bind(&desk.report, &desk.registry, &desk.viewer,
                        &experience->actions.items[i].source, &binding));
        assert_that(davit_values_list(binding.params, "with")->count == 1);
        binding_free(BASE, &binding);
    }
    return DAVIT_OK;
}

static davit_status register_feature(const struct manifest *manifest) {
    TRY(manifest_define_types(&desk.report, manifest, &desk.registry, desk.ledger.root));
    TRY(manifest_define_classes(&desk.report, manifest, &desk.registry, desk.ledger.root));
    if (!manifest->library) return DAVIT_OK;
    struct loader *loader = NULL;
    struct image *image = NULL;
    TRY(loader_create(BASE, temp_path("temp"), &loader));
    davit_status status =
        image_open(loader, &(struct image_desc){.path = manifest->library, .feature = "x"}, &image);
    if (!status) image_release(image);
    loader_destroy(loader);
    return status;
}

static davit_status register_all(const struct experience *experience) {
    struct catalogue *catalogue = NULL;
    TRY(catalogue_open(BASE, &(struct catalogue_desc){.paths = DAVIT_NAMES(experience->plugins)},
                       &catalogue));
    struct resolution resolution = {0};
    davit_status status = catalogue_resolve(catalogue, &desk.report, experience->features.items,
                                            experience->features.count, ROLE_ANY, &resolution);
    assert_that(status || resolution.features.count == 2);
    for (uint32_t i = 0; !status && i < resolution.features.count; i++)
        status = register_feature(resolution.features.items[i].manifest);
    resolution_free(BASE, &resolution);
    catalogue_close(catalogue);
    return status;
}

static davit_status load_everything(void) {
    char *path = NULL;
    TRY(experience_locate(BASE, "declared", NULL, DAVIT_NAMES(temp_path("experiences")), &path));
    struct experience *experience = NULL;
    davit_status status = experience_read(&desk.report, path, &experience);
    if (!status) status = register_all(experience);
    if (!status) status = bind_all(experience);
    experience_free(BASE, experience);
    mem_free(BASE, path);
    return status;
}

static void write_game(void) {
    json_write("experiences/e.json",
               "{'name':'declared','features':'top','action_sets':'s/s.json'}");
    json_write("experiences/s/s.json",
               "{'features':{'name':'gone','optional':true},'actions':{'type':'t','field':'T.id',"
               "'with':{'T':{'tag':'blue'}},'more':[{'any':[1,{'a':2}],'file':'f'}]}}");
    json_write("plugins/broken/feature.json", "{");
    json_write("plugins/top/feature.json",
               "{'name':'top','requires':'base','library':'sociable','soak':{'changes':'T.id'},"
               "'classes':{'B':{'extends':'A'},'A':{'components':{'T':{'id':1}}}}}");
    json_write("plugins/renamed/feature.json",
               "{'name':'base','components':{'T':{'id':{'type':'u64','default':7},"
               "'tag':{'type':'name','default':'red'}}}}");
    file_copy(DAVIT_TEST_BUILT "/loader/sociable/sociable.so", "plugins/top/sociable.so");
    file_copy(DAVIT_TEST_BUILT "/loader/libneighbour.so", "plugins/top/libneighbour.so");
    folder_make("temp");
}

/* Each round gets a new desk, since names that were interned would spare later allocations. */
TEST_EACH(every_failed_allocation_is_reported_and_leaks_nothing, 4) {
    write_game();
    bool blew = true;
    for (uint64_t nth = 1; blew; nth++) {
        desk_start();
        if (_i & 2) desk.report.hear = NULL;
        desk.base.heap.fuse = (struct fuse){.fail_at = nth, .stays_blown = _i & 1};
        davit_status status = load_everything();
        blew = desk.base.heap.fuse.count >= nth;
        ck_assert_msg(status == (blew ? DAVIT_NO_MEMORY : DAVIT_OK), "allocation %d: %s: %s",
                      (int)nth, davit_status_name(status), desk.base.error);
        desk_close();
        ck_assert_int_eq(folder_count("temp"), 0);
    }
}
