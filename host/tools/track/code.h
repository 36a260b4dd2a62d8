/* Whose code an address is: a plugin's, the program's or a library's.
 *
 * All of track/ watches one process from inside, from any thread and from within malloc(). So its
 * state is global, and is kept in pages of its own and not on the heap that it watches. */
#ifndef DAVIT_TOOLS_TRACK_CODE_H
#define DAVIT_TOOLS_TRACK_CODE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FEATURE_NAME_SIZE = 160 };

/* A plugin, or a library in its feature's folder. Each load of it is the same one. */
struct plugin_file {
    char feature[FEATURE_NAME_SIZE];
    char path[PATH_MAX];
    bool stays; /* it is never unloaded */
};

enum code_owner {
    OWNER_NONE,
    OWNER_PROGRAM, /* the host and the game */
    OWNER_LOADER,
    OWNER_RUNTIME, /* the C++ library, or a sanitizer's */
    OWNER_LIBRARY,
    OWNER_PLUGIN
};

struct location {
    enum code_owner owner;
    const struct plugin_file *plugin; /* if that is the owner */
    bool is_unloaded;                 /* likewise */
    const char *path;
    uintptr_t offset; /* as the file counts its addresses */
};

/* Zeroed pages that cost nothing until they are used. The program exits if it cannot have them. */
void *pages_reserve(size_t size);
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);
uint64_t hash_text(uint64_t hash, const char *text);

/* Before all else here. */
void code_begin(void);

/* These follow a plugin's private copy. The addresses of the last few that were closed are kept
 * from being used again, so that a pointer into one faults, and can be told for what it is. */
void plugin_opening(const char *feature, const char *path, const char *copy, bool stays);
void plugin_opened(const char *copy);
void plugin_closed(const char *copy);
bool plugins_are_open(void);
/* An address in the load of it that is open; 0 if none is, or several are. */
uintptr_t plugin_address(const struct plugin_file *file);

bool code_is_programs(uintptr_t address);
struct location code_locate(uintptr_t address);
/* The same, quickly, if it is a plugin's that has been opened; otherwise the owner is none. */
struct location code_locate_in_plugins(uintptr_t address);

enum code_part {
    PLUGIN_CONSTANTS,
    PLUGIN_VARIABLES,
    /* Not the C library's or the loader's, which keep much that they will never use again. */
    LIBRARY_VARIABLES
};

typedef void (*memory_visitor)(void *user, const char *owner, const void *bytes, size_t size);
/* Visits that part of each that is loaded, with its feature or its file's name. */
void code_visit(enum code_part part, memory_visitor visit, void *user);

/* A copy with a zero behind it, for free(); or NULL. The system makes it, so that no memory checker
 * objects to the padding and the unset bytes that it reads. */
void *memory_copy(const void *bytes, size_t size);

#endif
