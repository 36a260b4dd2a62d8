/* Puts functions of our own in the place of the C library's, for all code in this process.
 *
 * LD_PRELOAD would need a library on disk and a second start of the game, and defining malloc()
 * here would replace it in every game that links davit::cli. So the loader's results are edited:
 * the pointers that loaded code has, and the symbols that code loaded later will be bound by. It
 * cannot be undone, so it is for a forked process. */
#ifndef DAVIT_TOOLS_TRACK_REDIRECT_H
#define DAVIT_TOOLS_TRACK_REDIRECT_H

#include <stddef.h>
#include <stdint.h>

struct redirection {
    const char *name;
    void (*replacement)(void);
    void *original; /* the address of a function pointer that starts as zero, and is filled in */
};

/* For `name`, where there are a function watched_NAME and a pointer real_NAME. */
#define REDIRECTION(name)                                                                          \
    { #name, (void (*)(void))watched_##name, (void *)&real_##name }
/* Declares that pointer. */
#define REAL(name) static __typeof__(name) *real_##name

/* One that the C library does not have is passed over, and so are all if the system forbids it. */
void redirect(const struct redirection *list, size_t count);

/* Sets the function pointer at that address, to NULL if the process has no such function. */
void function_find(void *pointer, const char *name);

/* In a replacement: the address that it was called from. */
#define CALLER ((uintptr_t)__builtin_return_address(0))

#endif
