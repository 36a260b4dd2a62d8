#include "peer.h"

#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

void nap(void) {
    usleep(30000);
}

static void peer_free(void *data) {
    struct peer *peer = data;
    if (peer->process) peer_kill(peer);
    fclose(peer->input);
    fclose(peer->output);
    free(peer);
}

struct peer *peer_start(const char *const *arguments) {
    static int count;
    const char *all[16] = {DAVIT_TEST_PROGRAM, "run", "--json", "--threads", "1"};
    for (size_t i = 0; arguments[i]; i++) all[5 + i] = arguments[i];
    struct peer *peer = calloc(1, sizeof *peer);
    int to[2], from[2];
    assert_that(peer && !pipe2(to, O_CLOEXEC) && !pipe2(from, O_CLOEXEC));
    peer->log_path = file_write(text_of("%d.log", ++count), "");
    signal(SIGPIPE, SIG_IGN);

    peer->process = fork();
    assert_that(peer->process >= 0);
    if (peer->process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(to[0], STDIN_FILENO);
        dup2(from[1], STDOUT_FILENO);
        dup2(open(peer->log_path, O_WRONLY), STDERR_FILENO);
        if (chdir(temp_folder()) == 0) execv(all[0], (char **)all);
        _exit(127);
    }
    close(to[0]);
    close(from[1]);
    peer->input = fdopen(to[1], "w");
    peer->output = fdopen(from[0], "r");
    test_defer(peer_free, peer);
    return peer;
}

struct peer *server_start(const char *experience, int *port) {
    static const char words[] = "listening on 127.0.0.1:";
    struct peer *server = peer_start(DAVIT_NAMES(experience, "--listen", "0"));
    peer_ask(server, "census");
    assert_contains(peer_log(server), words);
    *port = (int)strtol(strstr(peer_log(server), words) + strlen(words), NULL, 10);
    return server;
}

struct peer *client_start(int port) {
    struct peer *client = peer_start(DAVIT_NAMES("--connect", text_of("127.0.0.1:%d", port)));
    peer_ask(client, "census");
    return client;
}

const cJSON *peer_try(const struct peer *peer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(peer->input, format, arguments);
    va_end(arguments);
    fputc('\n', peer->input);
    fflush(peer->input);
    char *reply = NULL;
    size_t room = 0;
    if (getline(&reply, &room, peer->output) < 0)
        ck_abort_msg("it has ended: %.3000s", peer_log(peer));
    return json_parsed(test_keep(reply));
}

const cJSON *peer_ask(const struct peer *peer, const char *line) {
    const cJSON *reply = peer_try(peer, "%s", line);
    ck_assert_msg(!*text_at(reply, "error"), "%s: %s", line, text_at(reply, "error"));
    return reply;
}

const char *peer_log(const struct peer *peer) {
    return file_read(peer->log_path, NULL);
}

int peer_finish(struct peer *peer) {
    int status = 0;
    assert_that(waitpid(peer->process, &status, 0) == peer->process);
    peer->process = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int peer_quit(struct peer *peer) {
    peer_ask(peer, "quit");
    return peer_finish(peer);
}

void peer_kill(struct peer *peer) {
    kill(peer->process, SIGKILL);
    peer_finish(peer);
}
