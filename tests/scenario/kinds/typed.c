/* Text and lists at the console. */
#include "shop.h"

static struct outcome run_lines(const char *lines) {
    return command_run((struct command){
        .arguments = DAVIT_NAMES(DAVIT_TEST_PROGRAM, "run", "market", "--script", "-"),
        .input = json_of(text_of("spawn Stall name=a\n%s\n", lines))});
}

static const char *const dialogues[][2] = {
    {"set a Sign.words 'Say \\'5\\' # or [6'\nget a Sign.words", "Say '5' # or [6\n"},
    {"set a Sign.words [1, 2]\nget a Sign.words", "[1, 2]\n"},
    {"set a Sign.words ''\nget a Sign.words", "''\n"},
    {"set a Sign.words 'a\tb'\nget a Sign.words", "'a\\tb'\n"},
    {"set a Sign.rows [ ['a # ]', '\\\\'], [], ['\\u00e9\\n'], ] # a comment\nget a Sign.rows",
     "[['a # ]','\\\\'],[],['é\\n']]\n"},
    {"set a Sign.stock [{'for': 'a'}, {'for': null, 'item': 'Rope'}]\nget a Sign.stock",
     "[{'item':'','count':1,'for':'a'},{'item':'Rope','count':1,'for':null}]\n"},
    {"spawn Stall Sign.rows=[['a b'], ['c']] name=b count=2 Sign.marks=[1, 2]\nget b2 "
     "Sign.rows\nget b Sign.marks",
     "[['a b'],['c']]\n[1,2]\n"},
};

SHOP_TEST_EACH(the_console_reads_and_prints_text_and_lists, LENGTH(dialogues)) {
    struct outcome outcome = run_lines(dialogues[_i][0]);
    assert_exit(outcome, 0);
    ck_assert_str_eq(outcome.out, json_of(dialogues[_i][1]));
}

static const char *const mistakes[][2] = {
    {"set a Sign.marks 5", "expected a list, not a number"},
    {"set a Sign.marks {'a': 1}", "expected a list, not an object"},
    {"set a Sign.marks [1, 2", "Sign.marks:1:"},
    {"set a Sign.marks [1] [2]", "Sign.marks:1:5"},
    {"set a Sign.marks [1, 3000000000]", "[1]: 3000000000 is out of range for i32"},
    {"set a Sign.stock [{'for': 'nobody'}]", "[0].for: unknown actor"},
    {"set a Sign.stock [{'count': 1, 'Count': 2}]", "duplicate key"},
    {"set a Sign.words two words", "usage"},
};

SHOP_TEST_EACH(the_console_says_what_is_wrong_with_a_list, LENGTH(mistakes)) {
    struct outcome outcome = run_lines(mistakes[_i][0]);
    assert_exit(outcome, 1);
    assert_contains(outcome.err, mistakes[_i][1]);
}
