#include "talk.h"

#include <fcntl.h>
#include <pty.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static struct {
    pid_t id;
    int input, output;
    char heard[1 << 16];
    size_t length, logged;
} talk;

static pid_t fork_with_pipes(void) {
    int to[2], from[2];
    assert_that(!pipe2(to, O_CLOEXEC) && !pipe2(from, O_CLOEXEC));
    int log = open(file_write("stderr", ""), O_WRONLY | O_CLOEXEC);
    pid_t id = fork();
    if (id == 0) {
        dup2(to[0], STDIN_FILENO);
        dup2(from[1], STDOUT_FILENO);
        dup2(log, STDERR_FILENO);
    }
    close(to[0]);
    close(from[1]);
    close(log);
    talk.input = to[1];
    talk.output = from[0];
    return id;
}

void talk_start(const char *const *arguments, bool in_terminal) {
    const char *folder = temp_folder();
    talk.length = talk.logged = 0;
    talk.heard[0] = '\0';
    talk.id = in_terminal
                  ? forkpty(&talk.input, NULL, NULL, &(struct winsize){.ws_row = 24, .ws_col = 80})
                  : fork_with_pipes();
    assert_that(talk.id >= 0);
    if (in_terminal) talk.output = talk.input;
    if (talk.id) return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (!chdir(folder)) execv(arguments[0], (char *const *)arguments);
    _exit(127);
}

void talk_type(const char *text) {
    assert_that(write(talk.input, text, strlen(text)) == (ssize_t)strlen(text));
}

/* These wait without a limit of their own: the test's time-out ends a wait in vain. */
const char *talk_await(const char *part) {
    const char *found;
    while ((found = strstr(talk.heard, part)) == NULL) {
        ssize_t size =
            read(talk.output, talk.heard + talk.length, sizeof talk.heard - talk.length - 1);
        ck_assert_msg(size > 0, "it ended before '%s', after: %.1000s", part, talk.heard);
        for (const char *at = talk.heard + talk.length; size--; at++) {
            if (*at) talk.heard[talk.length++] = *at; /* a terminal's codes are padded with NULs */
        }
        talk.heard[talk.length] = '\0';
    }
    size_t used = (size_t)(found - talk.heard) + strlen(part);
    const char *text = text_of("%.*s", (int)used, talk.heard);
    talk.length -= used;
    memmove(talk.heard, talk.heard + used, talk.length + 1);
    return text;
}

const char *talk_ask(const char *line, const char *wanted) {
    talk_type(text_of("%s\n", line));
    const char *reply = talk_await("\n");
    reply_check(reply, wanted, line);
    return reply;
}

const char *talk_log(const char *part) {
    for (;; usleep(10000)) {
        const char *fresh = file_read("stderr", NULL) + talk.logged;
        if (part && !strstr(fresh, part)) continue;
        talk.logged += strlen(fresh);
        return fresh;
    }
}

void talk_close_input(void) {
    close(talk.input);
}

void talk_signal(int number) {
    assert_that(!kill(talk.id, number));
}

int talk_finish(void) {
    int status;
    assert_that(waitpid(talk.id, &status, 0) == talk.id);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
