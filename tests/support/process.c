#include "process.h"

#include "files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3, NOT_RUN = 127, SIGNALLED = 128 };

_Noreturn static void child_run(const struct command *command, const int *streams) {
    for (int i = 0; i < STREAMS; i++) dup2(streams[i], i);
    for (const char *const *setting = command->environment; setting && *setting; setting++) {
        if (strchr(*setting, '='))
            putenv((char *)*setting);
        else
            unsetenv(*setting);
    }
    if (chdir(command->folder) == 0) execvp(command->arguments[0], (char **)command->arguments);
    perror(command->arguments[0]);
    _exit(NOT_RUN);
}

static const char *stream_read(int stream) {
    return file_read(text_of("/proc/self/fd/%d", stream), NULL);
}

struct outcome command_run(struct command command) {
    if (!command.folder) command.folder = temp_folder();
    /* Files in place of pipes, so that neither side can block the other. */
    int streams[STREAMS];
    for (int i = 0; i < STREAMS; i++) {
        streams[i] = memfd_create("stream", MFD_CLOEXEC);
        assert_that(streams[i] >= 0);
    }
    const char *input = command.input ? command.input : "";
    assert_that(pwrite(streams[0], input, strlen(input), 0) == (ssize_t)strlen(input));

    pid_t child = fork();
    assert_that(child >= 0);
    if (child == 0) child_run(&command, streams);
    int status = 0;
    assert_that(waitpid(child, &status, 0) == child);

    struct outcome outcome = {WIFEXITED(status) ? WEXITSTATUS(status)
                                                : SIGNALLED + WTERMSIG(status),
                              stream_read(streams[1]), stream_read(streams[2])};
    for (int i = 0; i < STREAMS; i++) close(streams[i]);
    return outcome;
}

void outcome_check(const char *file, int line, struct outcome outcome, int status) {
    if (outcome.status != status)
        test_fail(file, line, "exit status %d, not %d\nstdout: %.2000s\nstderr: %.3000s",
                  outcome.status, status, outcome.out, outcome.err);
}

bool is_mapped(const char *part) {
    return strstr(file_read("/proc/self/maps", NULL), part) != NULL;
}
