#include "tools/cli/editor.h"

#ifdef DAVIT_HAVE_LIBEDIT

#include <errno.h>
#include <histedit.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>
#include <wchar.h>

enum { HISTORY_LENGTH = 500, CANDIDATES_SHOWN = 60, LIST_WIDTH = 78 };

struct editor {
    struct session *session;
    struct console *console;
    input_wait wait;
    void *user;
    EditLine *line;
    History *history;
    char *history_file; /* or NULL */
    const char *prompt;
    bool is_reading;
    bool is_erased; /* the log has taken the place of the line being typed */
};

static struct editor *editor_of(EditLine *line) {
    void *editor = NULL;
    el_get(line, EL_CLIENTDATA, &editor);
    return editor;
}

static const char *give_prompt(EditLine *line) {
    return editor_of(line)->prompt;
}

static void make_way(void *user) {
    struct editor *editor = user;
    if (!editor->is_reading || editor->is_erased || !isatty(STDERR_FILENO)) return;
    fputs("\r\033[K", stderr);
    editor->is_erased = true;
}

/* While the program was suspended, the shell will have put the terminal back in its own mode. */
static void restore_mode(struct editor *editor, const struct termios *wanted) {
    struct termios now;
    if (tcgetpgrp(STDIN_FILENO) != getpgrp() || tcgetattr(STDIN_FILENO, &now) ||
        now.c_lflag == wanted->c_lflag)
        return;
    tcsetattr(STDIN_FILENO, TCSANOW, wanted);
    editor->is_erased = true;
}

static bool await_key(struct editor *editor) {
    struct termios mode = {0};
    tcgetattr(STDIN_FILENO, &mode);
    enum wait_result result = WAIT_AGAIN;
    while (result == WAIT_AGAIN) {
        fflush(stdout);
        result = editor->wait(editor->user, STDIN_FILENO);
        restore_mode(editor, &mode);
        if (editor->is_erased) el_set(editor->line, EL_REFRESH);
        editor->is_erased = false;
    }
    return result == WAIT_READABLE;
}

/* libedit asks for each character here, which is where the world keeps ticking. */
static int read_character(EditLine *line, wchar_t *character) {
    mbstate_t state = {0};
    while (await_key(editor_of(line))) {
        char byte;
        ssize_t size = read(STDIN_FILENO, &byte, 1);
        if (size < 0 && (errno == EINTR || errno == EAGAIN)) continue;
        if (size <= 0) break;
        size_t used = mbrtowc(character, &byte, 1, &state);
        if (used <= 1) return 1;
        if (used == (size_t)-1) state = (mbstate_t){0};
    }
    *character = L'\0';
    return 0;
}

static void list_candidates(const struct words *candidates) {
    size_t column = LIST_WIDTH;
    for (size_t i = 0; i < candidates->count && i < CANDIDATES_SHOWN; i++) {
        size_t width = strlen(candidates->items[i]) + 2;
        bool wraps = column + width > LIST_WIDTH;
        printf("%s%s  ", wraps ? "\n" : "", candidates->items[i]);
        column = wraps ? width : column + width;
    }
    if (candidates->count > CANDIDATES_SHOWN)
        printf("\nand %zu more", candidates->count - CANDIDATES_SHOWN);
    putchar('\n');
}

/* Replaces what was typed by what all candidates start with. False if that is no longer. */
static bool extend_word(EditLine *line, const char *typed, const struct words *candidates) {
    const char *first = candidates->items[0], *last = candidates->items[candidates->count - 1];
    size_t shared = word_shared_length(first, last);
    while (shared && (first[shared] & 0xc0) == 0x80) shared--; /* inside a UTF-8 character */
    bool is_whole = candidates->count == 1;
    size_t characters = mbstowcs(NULL, typed, 0);
    if (characters == (size_t)-1 || (!is_whole && shared <= strlen(typed))) return false;

    bool goes_on = text_has_suffix(first, "=") || text_has_suffix(first, "/");
    char *word = text_format("%.*s%s", (int)shared, first, is_whole && !goes_on ? " " : "");
    el_deletestr(line, (int)characters);
    el_insertstr(line, word);
    free(word);
    return true;
}

static unsigned char complete(EditLine *line, int key) {
    (void)key;
    const LineInfo *info = el_line(line);
    char *typed = must_have(strndup(info->buffer, (size_t)(info->cursor - info->buffer)));
    struct words candidates = {0};
    size_t start = console_complete(editor_of(line)->console, typed, &candidates);
    unsigned char result = CC_REFRESH_BEEP;
    if (candidates.count)
        result = extend_word(line, typed + start, &candidates) ? CC_REFRESH : CC_REDISPLAY;
    if (result == CC_REDISPLAY) list_candidates(&candidates);
    words_free(&candidates);
    free(typed);
    return result;
}

static void open_history(struct editor *editor) {
    const char *chosen = getenv("DAVIT_HISTORY"), *home = getenv("HOME");
    if (chosen && *chosen) editor->history_file = text_copy(chosen);
    if (!chosen && home) editor->history_file = text_format("%s/.davit_history", home);
    HistEvent event;
    editor->history = must_have(history_init());
    history(editor->history, &event, H_SETSIZE, HISTORY_LENGTH);
    history(editor->history, &event, H_SETUNIQUE, 1);
    if (editor->history_file) history(editor->history, &event, H_LOAD, editor->history_file);
    el_set(editor->line, EL_HIST, history, editor->history);
}

struct editor *editor_open(struct session *session, struct console *console, input_wait wait,
                           void *user) {
    setlocale(LC_CTYPE, "");
    struct editor *editor = must_have(malloc(sizeof *editor));
    *editor = (struct editor){.session = session, .console = console, .wait = wait, .user = user};
    editor->line = must_have(el_init("davit", stdin, stdout, stderr));
    el_set(editor->line, EL_CLIENTDATA, editor);
    el_set(editor->line, EL_PROMPT, give_prompt);
    el_set(editor->line, EL_EDITOR, "emacs");
    el_set(editor->line, EL_GETCFN, read_character);
    /* The narrow call leaks its copies of these two texts. */
    el_wset(editor->line, EL_ADDFN, L"complete", L"Complete a command or a name", complete);
    el_set(editor->line, EL_BIND, "^I", "complete", NULL);
    el_set(editor->line, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(editor->line, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_set(editor->line, EL_BIND, "\033[3~", "ed-delete-next-char", NULL);
    open_history(editor);
    el_source(editor->line, NULL);
    session->make_way = make_way;
    session->make_way_user = editor;
    return editor;
}

void editor_close(struct editor *editor) {
    if (!editor) return;
    editor->session->make_way = NULL;
    HistEvent event;
    if (editor->history_file) history(editor->history, &event, H_SAVE, editor->history_file);
    el_end(editor->line);
    history_end(editor->history);
    free(editor->history_file);
    free(editor);
}

const char *editor_read(struct editor *editor, const char *prompt) {
    int length = 0;
    editor->prompt = prompt;
    editor->is_reading = true;
    el_resize(editor->line);
    el_set(editor->line, EL_PREP_TERM, 1); /* before the prompt, or a quick Ctrl-D would be lost */
    const char *text = el_gets(editor->line, &length);
    editor->is_reading = false;
    if (!text || length <= 0 || !text_has_suffix(text, "\n")) {
        putchar('\n');
        return NULL;
    }
    char *entry = must_have(strndup(text, strlen(text) - 1));
    HistEvent event;
    if (entry[strspn(entry, " \t")]) history(editor->history, &event, H_ENTER, entry);
    free(entry);
    return text;
}

#else

struct editor *editor_open(struct session *session, struct console *console, input_wait wait,
                           void *user) {
    (void)session, (void)console, (void)wait, (void)user;
    return NULL;
}

void editor_close(struct editor *editor) {
    (void)editor;
}

const char *editor_read(struct editor *editor, const char *prompt) {
    (void)editor, (void)prompt;
    return NULL;
}

#endif
