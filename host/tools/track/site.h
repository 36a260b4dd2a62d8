/* Call stacks. A site is the part of one that lies in a plugin: where it called out from. */
#ifndef DAVIT_TOOLS_TRACK_SITE_H
#define DAVIT_TOOLS_TRACK_SITE_H

#include "tools/track/code.h"

/* A stack as text that means the same in another process. Each frame is a line, innermost first: a
 * '+' if it is a plugin's or else a '-', its offset in hex, a space, and the path of its file. */
enum { STACK_SIZE = 3072 };
/* Adds a frame if there is room. It is safe in a signal handler. */
void stack_add(char stack[STACK_SIZE], struct location location);
/* Makes it a stack of one frame, without its line's end; or empty if that is no plugin's code. */
void stack_of_function(char stack[STACK_SIZE], uintptr_t code);
/* Adds the caller's frames, from the one that a signal interrupted if there is one, or else from
 * the first that is a plugin's. Gives that first plugin, or NULL. */
const struct plugin_file *stack_take(char stack[STACK_SIZE], bool in_handler);

enum { SITE_FRAMES = 8 };

/* Equal sites are one, which lasts as long as the process. */
struct site {
    uint64_t id; /* never 0, and the same in any process */
    uint32_t index;
    enum code_owner via; /* the most foreign code that lay between; none if it called directly */
    uintptr_t callee;    /* an address in the library's function that it called, or 0 */
    uint32_t count;
    struct site_frame {
        const struct plugin_file *file;
        uintptr_t offset;
    } frames[SITE_FRAMES];
};

enum { MOST_SITES = 8192 };

/* After code_begin(). */
void sites_begin(void);
/* The site of the call that is being made; NULL if the program makes it, or no plugin has. */
const struct site *site_of_call(void);
/* The site of the plugin's call that the program is serving; or NULL. */
const struct site *site_served(void);
/* For a call that is given a function: its site or, if the plugin has made it as the last thing in
 * a callback and so has no frame, that function. */
const struct site *site_or_function(const struct site *site, uintptr_t function);
/* Indexes are below MOST_SITES. */
const struct site *site_at(uint32_t index);

static inline const struct plugin_file *site_plugin(const struct site *site) {
    return site->frames[0].file;
}

void site_write(const struct site *site, char stack[STACK_SIZE]);
/* The exported name of what it called; "" if that is not known. */
const char *site_callee(const struct site *site);

#endif
