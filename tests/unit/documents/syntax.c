/* Files as people save them, and files that are not JSON. */
#include "desk.h"

#include <cjson/cJSON.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <uchar.h>
#include <unistd.h>

static void free_document(void *document) {
    document_free(BASE, document);
}

static davit_status parse_bytes(const void *bytes, size_t size, const struct node **root) {
    struct reader reader;
    struct document *document = reader_parse(&reader, &desk.report, "f.json", bytes, size);
    test_defer(free_document, document);
    if (root && document) *root = &document->root;
    return reader_finish(&reader);
}

static davit_status parse(const char *json, const struct node **root) {
    return parse_bytes(json_of(json), strlen(json), root);
}

static davit_status open_file(const char *path) {
    struct reader reader;
    document_free(BASE, reader_open(&reader, &desk.report, path));
    return reader_finish(&reader);
}

static const char *const same_as_clean[] = {
    "{'name':'é//😀','list':[1,2]}",
    "\xef\xbb\xbf{'name':'é//😀','list':[1,2]}",
    "{\r\n\t'name': 'é//😀',\r\n\t'list': [1, 2]\r\n}\r\n",
    "// first\r{'name':'é//😀', // it's\r'list':[1,2]} // last",
    "/* a\n * b */{'name'/**/:/* ' */'é//😀','list':[1,2]}/***/",
    "{'name':'é//😀','list':[1,2,],}",
    "{'name':'é//😀','list':[1,2, /* 3 */ ], // more\n}",
    "{'NAME':'é//😀','List':[1,2]}",
    "{'n\\u0061me':'\\u00E9\\/\\/\\ud83d\\ude00','list':[1,2]}",
    "{'$schema':'x','format':'1','name':'é//😀','list':[1,2]}",
    "{'format':null,'name':'é//😀','list':[1,2]}",
};

static void assert_is_clean(const struct node *root) {
    ck_assert_str_eq(node_get(root, "name")->text, "é//😀");
    ck_assert_uint_eq(node_list_count(node_get(root, "list")), 2);
    ck_assert_str_eq(node_list_at(node_get(root, "list"), 1)->text, "2");
}

DESK_TEST(files_as_people_save_them_read_as_a_clean_one) {
    for (int i = 0; i < LENGTH(same_as_clean); i++) {
        const struct node *root = NULL;
        assert_good(parse(same_as_clean[i], &root));
        assert_is_clean(root);
    }
}

DESK_TEST(utf16_reads_in_both_byte_orders) {
    char16_t text[] = u"\ufeff{\"name\":\"é//😀\",\r\n\"list\":[1,2]}";
    for (int order = 0; order < 2; order++) {
        const struct node *root = NULL;
        assert_good(parse_bytes(text, sizeof text - sizeof *text, &root));
        assert_is_clean(root);
        for (int i = 0; i < LENGTH(text); i++) text[i] = __builtin_bswap16(text[i]);
    }
}

DESK_TEST(malformed_utf16_is_refused_at_its_place) {
    const char16_t lone[] = {0xfeff, '{', '"', 0xd800, '"', ':', '1', '}'};
    assert_refused(parse_bytes(lone, sizeof lone, NULL), DAVIT_SYNTAX, "1:3: invalid UTF-16");
    const char16_t low[] = {0xfeff, '{', '\r', '\n', '/', '*', 0xdc00, '*', '/', '}'};
    assert_refused(parse_bytes(low, sizeof low, NULL), DAVIT_SYNTAX, "2:3: invalid UTF-16");
    assert_refused(parse_bytes(u"\ufeff{}", 7, NULL), DAVIT_SYNTAX, "1:3: ");
    assert_refused(parse_bytes(u"{}", 4, NULL), DAVIT_SYNTAX, "a NUL byte; save the file as UTF-8");
}

static const struct {
    const char *json;
    davit_status status;
    const char *message;
} refused[] = {
    {"", DAVIT_SYNTAX, "f.json:1:1: the file is empty"},
    {"// nothing\n", DAVIT_SYNTAX, "the file is empty"},
    {"[]", DAVIT_WRONG_TYPE, "1:1: expected an object, not a list"},
    {"{} x", DAVIT_SYNTAX, "1:4: text after the end"},
    {"{},", DAVIT_SYNTAX, "1:3: text after the end"},
    {"{}\n{}", DAVIT_SYNTAX, "2:1: text after the end"},
    {"{'a':1\r\n 'b':2}", DAVIT_SYNTAX, "2:2: expected ',' or '}'"},
    {"{'é':1 2}", DAVIT_SYNTAX, "1:8: expected ',' or '}', not '2'"},
    {"{'a' 1}", DAVIT_SYNTAX, "1:6: expected ':'"},
    {"{'a':}", DAVIT_SYNTAX, "1:6: expected a value, not '}'"},
    {"{'a':[,]}", DAVIT_SYNTAX, "1:7: expected a value, not ','"},
    {"{'a':[1,,]}", DAVIT_SYNTAX, "1:9: expected a value"},
    {"{,}", DAVIT_SYNTAX, "1:2: expected a key"},
    {"{a:1}", DAVIT_SYNTAX, "1:2: expected a key in double quotes, not 'a'"},
    {"{“a”:1}", DAVIT_SYNTAX, "U+201C"},
    {"{'a':[1}", DAVIT_SYNTAX, "1:8: expected ',' or ']', not '}'"},
    {"{\n 'a':[1", DAVIT_SYNTAX, "before the ']' that closes line 2, column 6"},
    {"{'a':NaN}", DAVIT_SYNTAX, "not 'NaN'"},
    {"{'a':0x10}", DAVIT_SYNTAX, "not '0x10'"},
    {"{'a':1.2.0}", DAVIT_SYNTAX, "not '1.2.0'"},
    {"{'a':'b\n'}", DAVIT_SYNTAX, "1:6: this text is not closed"},
    {"{'a':'\x01'}", DAVIT_SYNTAX, "1:7: a control character"},
    {"{} /* x", DAVIT_SYNTAX, "1:4: this comment is never closed"},
    {"{'a':'caf\xe9'}", DAVIT_SYNTAX, "1:10: invalid UTF-8"},
    {"{'a':'\xc0\xaf'}", DAVIT_SYNTAX, "invalid UTF-8"},
    {"{'a':'\xed\xa0\x80'}", DAVIT_SYNTAX, "invalid UTF-8"},
    {"{'a':'\xf4\x90\x80\x80'}", DAVIT_SYNTAX, "invalid UTF-8"},
    {"{'a':'x\\u0000y'}", DAVIT_SYNTAX, "1:8: a NUL escape"},
    {"{'a':'x\\u12g4'}", DAVIT_SYNTAX, "1:8: a bad escape"},
    {"{'a':'sets\\after'}", DAVIT_SYNTAX, "1:11: a bad escape; a backslash is written \\\\"},
    {"{'a':'\\ud83dx'}", DAVIT_SYNTAX, "half of a surrogate pair"},
    {"{'a':'\\ude00'}", DAVIT_SYNTAX, "half of a surrogate pair"},
    {"{'a':[{'b':1,\n'B':2}]}", DAVIT_DUPLICATE,
     "2:1: a[0].B: duplicate key; 'b' is also at line 1"},
    {"{'format':2}", DAVIT_NEWER_FORMAT, "format 2 needs a newer davit; this one reads format 1"},
    {"{'format':0}", DAVIT_OUT_OF_RANGE, "1:11: format: "},
};

DESK_TEST(what_is_not_json_is_refused_with_its_place_and_cause) {
    for (int i = 0; i < LENGTH(refused); i++)
        assert_refused(parse(refused[i].json, NULL), refused[i].status, refused[i].message);
}

DESK_TEST(of_several_faults_the_first_is_told) {
    static const char *const texts[][2] = {
        {"{'a' 1, 'b':'\xff'}", "1:6: expected ':', not '1'"},
        {"{'a':'\xff', 'b' 1}", "1:7: invalid UTF-8"},
        {"{'a':1 'b\\u0000'}", "1:8: expected ',' or '}' before this text"},
        {"{'a':'\\q\\u0000", "1:7: a bad escape"},
        {"{'a':'\\ud83d\\u12g4'}", "1:7: a bad escape: \\ud83d is half"},
        {"{'a':[1 2], /* open", "1:9: expected ',' or ']'"},
        {"{'a':[1,}, b}", "1:9: expected a value, not '}'"},
        {"{'a',}", "1:5: expected ':', not ','"},
        {"{/* é\r\n*/'a':\f1 2}", "2:7: expected a value, not the character U+000C"},
        {"\xef\xbb\xbf\xef\xbb\xbf{'a':truex,,}", "1:6: expected a number, true"},
    };
    for (int i = 0; i < LENGTH(texts); i++)
        assert_refused(parse(texts[i][0], NULL), DAVIT_SYNTAX, texts[i][1]);
}

/* A long text is parsed in pieces, so each of these is told as it is in a short one. */
DESK_TEST(a_long_text_has_the_faults_of_a_short_one) {
    static const char *const frames[][2] = {
        {"", ""}, {"{'a':[{'b':[1]},", ",{}]}"}, {"{'a':{'b':", "}}"}, {"{'a':[[],1", "]}"}};
    const char *padding = text_of("%*s", 10000, "");
    for (int i = 0; i < LENGTH(refused) * LENGTH(frames); i++) {
        const char *const *frame = frames[i % LENGTH(frames)];
        const char *text =
            text_of("\n%s%s%s", frame[0], refused[i / LENGTH(frames)].json, frame[1]);
        BASE->error[0] = '\0';
        davit_status status = parse(text, NULL);
        const char *message = text_of("%s", BASE->error);

        assert_refused(parse(text_of("%s%s", padding, text), NULL), status, message);
    }
}

DESK_TEST(a_long_text_gives_nodes_that_know_their_places_and_parents) {
    enum { COUNT = 1000 };
    struct builder builder;
    FILE *stream = builder_open(&builder);
    fputs("{'all':[", stream);
    for (int i = 0; i < COUNT; i++) fprintf(stream, "\n{'é':[%d,],/* } */'b':{},},7,", i);
    fputs("],\n'last':{'k':[true]}}", stream);
    const struct node *root = NULL;
    char path[256];

    assert_good(parse(builder_text(&builder), &root));

    const struct node *all = node_get(root, "all");
    ck_assert_uint_eq(all->count, 2 * (size_t)COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        const struct node *number = node_list_at(node_get(node_list_at(all, 2 * i), "é"), 0);
        node_path(number, path, sizeof path);
        assert_that(strcmp(path, text_of("all[%u].é[0]", 2 * i)) == 0);
        assert_that(strcmp(number->text, text_of("%u", i)) == 0);
        assert_that(number->place.line == i + 2 && number->place.column == 7);
        assert_that(node_list_at(all, 2 * i + 1)->place.column == 26 + strlen(number->text));
    }
    const struct node *last = node_get(node_get(root, "last"), "k");
    assert_that(last->key_place.line == COUNT + 2 && last->key_place.column == 9);
    assert_that(last->place.column == 13 && last->items[0].parent == last);
}

static int allocations_left;

static void *allocate_until_spent(size_t size) {
    if (allocations_left-- > 0) return malloc(size);
    errno = ENOMEM;
    return NULL;
}

DESK_TEST(cjson_running_out_of_memory_is_no_syntax_error) {
    davit_status status = DAVIT_NO_MEMORY;
    int allowed = 0;
    for (; status == DAVIT_NO_MEMORY; allowed++) {
        allocations_left = allowed;
        cJSON_InitHooks(&(cJSON_Hooks){allocate_until_spent, free});
        status = parse("{'a':['\\n',1],'b':{}}", NULL);
        cJSON_InitHooks(NULL);
    }
    assert_good(status);
    ck_assert_int_gt(allowed, 5);
}

DESK_TEST(every_truncation_of_a_file_is_refused) {
    const char *text = json_of("{'a':[1.5e3,true,null],/* é */'b\\u00e9':{'c':'😀\\n'}}");
    for (size_t size = 0; size < strlen(text); size++)
        assert_refused(parse_bytes(text, size, NULL), DAVIT_SYNTAX, "f.json:1:");
}

static const char *nested(int depth) {
    struct builder builder;
    FILE *stream = builder_open(&builder);
    for (int i = 1; i < depth; i++) fputs("{'a':", stream);
    fputs("[]", stream);
    for (int i = 1; i < depth; i++) fputc('}', stream);
    return builder_text(&builder);
}

DESK_TEST(nesting_is_limited_to_64_levels) {
    assert_good(parse(nested(64), NULL));
    assert_refused(parse(nested(65), NULL), DAVIT_LIMIT, "64 levels");
    assert_refused(parse(nested(100000), NULL), DAVIT_LIMIT, "64 levels");
}

DESK_TEST(a_file_over_16_mib_is_refused_unread) {
    const char *path = file_write("big.json", "{}");
    assert_that(truncate(path, FILE_LIMIT + 1) == 0);
    assert_refused(open_file(path), DAVIT_LIMIT, "big.json: it is larger than the limit of 16 MiB");
    assert_that(truncate(path, FILE_LIMIT) == 0);
    assert_refused(open_file(path), DAVIT_SYNTAX, "big.json:1:3: ");
}

DESK_TEST(what_is_not_a_regular_file_is_refused_without_waiting) {
    assert_that(mkfifo(temp_path("pipe.json"), 0600) == 0);
    assert_refused(open_file(temp_path("pipe.json")), DAVIT_IO, "pipe.json: it is a pipe");
    assert_refused(open_file(folder_make("d.json")), DAVIT_IO, "d.json: it is a folder");
    assert_refused(open_file(temp_path("no.json")), DAVIT_IO, "no.json: cannot open it: No such");
}

DESK_TEST(a_duplicate_among_many_keys_is_found) {
    struct builder builder;
    FILE *stream = builder_open(&builder);
    fputc('{', stream);
    for (int i = 50000; i > 0; i--) fprintf(stream, "'k%d':%d,", i, i);
    fputs("'K777':0}", stream);
    assert_refused(parse(builder_text(&builder), NULL), DAVIT_DUPLICATE, "K777");
    ck_assert_uint_eq(desk.report.errors, 1);
}

DESK_TEST(a_flood_of_faults_is_cut_short) {
    struct builder builder;
    FILE *stream = builder_open(&builder);
    fputc('{', stream);
    for (int i = 0; i < 5000; i++) fputs("'k':0,", stream);
    fputc('}', stream);
    assert_refused(parse(builder_text(&builder), NULL), DAVIT_DUPLICATE, "1:8: k: ");
    assert_refused(parse("{'k':0,'k':0}", NULL), DAVIT_LIMIT, "too many faults");
    ck_assert_uint_eq(desk.report.errors, 1000);
}
