/* usage: embedder FOLDER. Prints the parade's report. With PARADE_LIBRARY, the game and its host
 * are in that library, and this program has neither. */
#include "v1/game/parade.h"

#include <dlfcn.h>

int main(int argc, char **argv) {
    davit_status (*run)(const char *, char *) = NULL;
#ifdef PARADE_LIBRARY
    void *library = dlopen(PARADE_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    if (library) *(void **)&run = dlsym(library, "parade_run");
#else
    run = parade_run;
#endif
    char report[PARADE_REPORT_SIZE];
    if (argc != 2 || !run || run(argv[1], report) != DAVIT_OK) return 1;
    return fputs(report, stdout) < 0;
}
