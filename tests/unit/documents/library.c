/* Libraries that must be refused: by the loader, and through the program. */
#include "desk.h"

#include "os/elf.h"

#include <elf.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#define LIBRARY "plugins/faulty/code.so"

static char *bytes;
static size_t size;

static void load_fixture(const char *name) {
    bytes = file_read(text_of(DAVIT_TEST_BUILT "/loader/%s/%s.so", name, name), &size);
}

static void truncate_half(void) {
    size /= 2;
}

static void make_empty(void) {
    size = 0;
}

static void zero_tail(void) {
    memset(bytes + size / 2, 0, size - size / 2);
}

static void make_text(void) {
    size = (size_t)sprintf(bytes, "version https://git-lfs.github.com/spec/v1\n");
}

static void change_machine(void) {
    ElfW(Ehdr) *header = (void *)bytes;
    header->e_machine = header->e_machine == EM_AARCH64 ? EM_X86_64 : EM_AARCH64;
}

static void change_width(void) {
    bytes[EI_CLASS] ^= ELFCLASS32 ^ ELFCLASS64;
}

static void make_relocatable(void) {
    ((ElfW(Ehdr) *)(void *)bytes)->e_type = ET_REL;
}

static const struct {
    const char *fixture;
    void (*damage)(void);
    const char *cause;
} faulty[] = {
    {NULL, NULL, "No such file"},
    {"plain", truncate_half, "truncated"},
    {"plain", make_empty, "empty"},
    {"plain", zero_tail, "damaged, or still being written"},
    {"plain", make_text, "not an ELF shared object"},
    {"plain", change_machine, "wrong architecture: it was built for"},
    {"plain", change_width, "wrong architecture"},
    {"plain", make_relocatable, "not a shared object"},
    {"newer_abi", NULL, "ABI 43, which is newer than this host's ABI 2"},
    {"no_entry", NULL, "no entry point"},
    {"borrower", NULL, "no entry point"},
    {"no_descriptor", NULL, "gave no descriptor"},
    {"undefined", NULL, "code.so: undefined symbol: neighbour_number"},
    {"sociable", NULL, "libneighbour.so: cannot open"},
};

TEST_EACH(the_program_refuses_a_bad_library_naming_the_feature_and_the_cause, LENGTH(faulty)) {
    json_write("plugins/faulty/feature.json", "{'name':'turret','library':'code'}");
    json_write("experiences/e.json", "{'features':'turret'}");
    if (faulty[_i].fixture) load_fixture(faulty[_i].fixture);
    if (faulty[_i].damage) faulty[_i].damage();
    if (faulty[_i].fixture) file_write_bytes(LIBRARY, bytes, size);

    struct outcome outcome = command_run(
        (struct command){.arguments = DAVIT_NAMES(DAVIT_TEST_PROGRAM, "run", "e", "--frames", "1"),
                         .environment = DAVIT_NAMES(text_of("TMPDIR=%s", folder_make("temp")))});

    assert_exit(outcome, 1);
    assert_contains(outcome.err, "turret");
    assert_contains(outcome.err, LIBRARY);
    assert_contains(outcome.err, faulty[_i].cause);
    ck_assert_int_eq(folder_count("temp"), 0);
}

DESK_TEST(every_truncation_of_a_library_is_refused) {
    load_fixture("plain");
    struct elf_facts facts;
    assert_good(elf_check(BASE, bytes, size, &facts));
    assert_that(!facts.uses_origin);
    /* At the end of an allocation, so that the sanitizer sees any read past the cut. */
    char *buffer = test_keep(malloc(size));
    for (size_t cut = 0; cut < size; cut++) {
        memcpy(buffer + size - cut, bytes, cut);
        assert_that(elf_check(BASE, buffer + size - cut, cut, &facts) == DAVIT_BAD_LIBRARY);
    }
}
