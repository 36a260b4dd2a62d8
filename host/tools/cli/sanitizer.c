#include "tools/cli/sanitizer.h"

#include "tools/child.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <unistd.h>

enum { ASK_SECONDS = 30 };

struct search {
    const char *compiler;
    char *runtime;
};

static int ask_compiler(void *search, FILE *to_parent) {
    const char *compiler = ((const struct search *)search)->compiler;
    dup2(fileno(to_parent), STDOUT_FILENO);
    return execlp(compiler, compiler, "-print-file-name=libasan.so", (char *)NULL);
}

/* A compiler that has none gives the name back. */
static void hear_path(void *user, char *line) {
    struct search *search = user;
    if (!search->runtime && *line == '/') search->runtime = realpath(line, NULL);
}

/* What the user has set comes last, and so wins. */
static void put_first(const char *variable, const char *value) {
    const char *old = getenv(variable);
    char *whole = text_format("%s%s%s", value, old && *old ? ":" : "", old ? old : "");
    setenv(variable, whole, true);
    free(whole);
}

/* The game may have taken some of the arguments before it called davit_cli_main(). */
static struct words read_arguments(void) {
    struct words arguments = {0};
    FILE *in = fopen("/proc/self/cmdline", "re");
    char *argument = NULL;
    for (size_t size = 0; in && getdelim(&argument, &size, '\0', in) > 0;)
        words_add(&arguments, argument);
    free(argument);
    if (in) fclose(in);
    return arguments;
}

/* Soak looks for leaks itself. Older runtimes crash under the address randomisation of newer
 * kernels. */
static int start_again(struct invocation *call, const char *runtime) {
    struct words arguments = read_arguments();
    put_first("LD_PRELOAD", runtime);
    put_first("ASAN_OPTIONS", "detect_leaks=0:quarantine_size_mb=16");
    personality((unsigned long)personality(0xffffffff) | ADDR_NO_RANDOMIZE);
    options_restore_stdout(call);
    if (arguments.count) execv("/proc/self/exe", arguments.items);
    int status = file_fail("start", "this program again");
    words_free(&arguments);
    return status;
}

/* A program that only takes the function's address has an undefined symbol there. */
static bool has_own_allocator(void) {
    Dl_info info;
    void *function = dlsym(RTLD_DEFAULT, "free"), *symbol = NULL;
    return function != dlsym(RTLD_NEXT, "free") &&
           dladdr1(function, &info, &symbol, RTLD_DL_SYMENT) && symbol &&
           ((const ElfW(Sym) *)symbol)->st_shndx != SHN_UNDEF;
}

int sanitizer_need(struct invocation *call) {
    if (dlsym(RTLD_DEFAULT, "__asan_init")) return EXIT_GOOD;
    if (has_own_allocator()) {
        fputs("error: --sanitize cannot replace the malloc() that this program defines. Build it "
              "without that, or with -fsanitize=address\n",
              stderr);
        return EXIT_FOUND;
    }
    const char *compiler = getenv("CC"), *preloaded = getenv("LD_PRELOAD");
    if (!compiler || !*compiler || strchr(compiler, ' ')) compiler = "cc";
    struct search search = {compiler, NULL};
    child_run(&(struct child_desc){.work = ask_compiler,
                                   .hear_line = hear_path,
                                   .user = &search,
                                   .timeout = ASK_SECONDS,
                                   .quiet = true});
    int status = EXIT_FOUND;
    if (!search.runtime)
        fprintf(stderr,
                "error: --sanitize needs AddressSanitizer's runtime, and `%s "
                "-print-file-name=libasan.so` "
                "finds none. Install gcc, or set CC to the compiler that built the plugin\n",
                compiler);
    else if (preloaded && strstr(preloaded, search.runtime))
        fprintf(stderr, "error: the system has not loaded %s, which LD_PRELOAD names\n",
                search.runtime);
    else
        status = start_again(call, search.runtime);
    free(search.runtime);
    return status;
}
