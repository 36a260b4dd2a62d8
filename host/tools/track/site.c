#include "tools/track/site.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <unwind.h>

enum { DEEPEST = 96, SHOWN_FRAMES = 24, SHOWN_OF_PROGRAM = 2, SITE_SLOTS = 2 * MOST_SITES };

static struct {
    pthread_mutex_t lock;
    struct site *all;
    uint32_t count;
    uint16_t *slots; /* by id, with open addressing: an index plus one */
} sites = {.lock = PTHREAD_MUTEX_INITIALIZER};

void stack_add(char stack[STACK_SIZE], struct location location) {
    enum { DIGITS = 2 * sizeof location.offset };
    char *end = stack + strlen(stack);
    if (!location.owner || strchr(location.path, '\n') ||
        DIGITS + strlen(location.path) + sizeof "+ \n" > (size_t)(stack + STACK_SIZE - end))
        return;
    *end++ = location.plugin ? '+' : '-';
    for (unsigned digit = DIGITS; digit-- > 0;)
        *end++ = "0123456789abcdef"[location.offset >> 4 * digit & 15];
    stpcpy(stpcpy(stpcpy(end, " "), location.path), "\n");
}

void stack_of_function(char stack[STACK_SIZE], uintptr_t code) {
    *stack = '\0';
    stack_add(stack, code_locate_in_plugins(code));
    stack[strcspn(stack, "\n")] = '\0';
}

/* A return address may be on the line after the call. */
static uintptr_t address_of(struct _Unwind_Context *frame, int *was_interrupted) {
    uintptr_t address = _Unwind_GetIPInfo(frame, was_interrupted);
    return address - (address && !*was_interrupted);
}

struct taking {
    char *stack;
    bool in_handler;
    unsigned depth, shown;
    unsigned in_program, past_plugin; /* frames in a row; and since the last that is a plugin's */
    size_t length;                    /* of the stack, as far as it is worth showing */
    const struct plugin_file *plugin;
};

/* Of the program's frames, the few that have called a plugin say enough. */
static void show_frame(struct taking *taking, struct location location) {
    taking->in_program = location.owner == OWNER_PROGRAM ? taking->in_program + 1 : 0;
    taking->past_plugin = location.plugin ? 0 : taking->past_plugin + 1;
    if (taking->plugin && taking->in_program > SHOWN_OF_PROGRAM) return;
    stack_add(taking->stack, location);
    taking->shown++;
    if (taking->past_plugin <= (taking->plugin ? SHOWN_OF_PROGRAM : SITE_FRAMES))
        taking->length = strlen(taking->stack);
}

static _Unwind_Reason_Code take_frame(struct _Unwind_Context *frame, void *user) {
    struct taking *taking = user;
    int was_interrupted;
    struct location location = code_locate(address_of(frame, &was_interrupted));
    bool is_shown = taking->shown || (taking->in_handler ? was_interrupted : !!location.plugin);
    if (is_shown && !taking->plugin) taking->plugin = location.plugin;
    if (is_shown) show_frame(taking, location);
    /* Code that is not there cannot be unwound. */
    bool goes_on = location.owner && !location.is_unloaded;
    return goes_on && ++taking->depth < DEEPEST && taking->shown < SHOWN_FRAMES ? _URC_NO_REASON
                                                                                : _URC_END_OF_STACK;
}

const struct plugin_file *stack_take(char stack[STACK_SIZE], bool in_handler) {
    struct taking taking = {.stack = stack, .in_handler = in_handler, .length = strlen(stack)};
    _Unwind_Backtrace(take_frame, &taking);
    stack[taking.length] = '\0';
    return taking.plugin;
}

void sites_begin(void) {
    sites.all = pages_reserve(MOST_SITES * sizeof *sites.all);
    sites.slots = pages_reserve(SITE_SLOTS * sizeof *sites.slots);
}

struct finding {
    struct site site;
    bool passes_program;
    unsigned depth;
};

static bool is_lua(struct location location) {
    return location.owner == OWNER_LIBRARY &&
           !strncmp(basename(location.path), "liblua", strlen("liblua"));
}

/* The innermost frames are the program's, since this code is. What a script does is not the doing
 * of a plugin that sent it an event. */
static _Unwind_Reason_Code find_frame(struct _Unwind_Context *frame, void *user) {
    struct finding *finding = user;
    struct site *site = &finding->site;
    int was_interrupted;
    uintptr_t address = address_of(frame, &was_interrupted);
    if (++finding->depth == DEEPEST) return _URC_END_OF_STACK;
    if (code_is_programs(address)) {
        bool goes_on = !site->count && (!site->via || finding->passes_program);
        return goes_on ? _URC_NO_REASON : _URC_END_OF_STACK;
    }
    struct location location = code_locate(address);
    if (!site->count && is_lua(location)) return _URC_END_OF_STACK;
    if (location.plugin) {
        site->frames[site->count++] = (struct site_frame){location.plugin, location.offset};
    } else if (!site->count) {
        if (location.owner != OWNER_RUNTIME) site->callee = address;
        if (site->via != OWNER_LOADER && site->via != OWNER_LIBRARY) site->via = location.owner;
        if (location.owner == OWNER_LOADER) site->via = OWNER_LOADER;
    }
    bool goes_on = location.owner && !location.is_unloaded && site->count < SITE_FRAMES;
    return goes_on ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static const struct site *intern(struct site *site) {
    site->id = site->via;
    for (const struct site_frame *at = site->frames; at < site->frames + site->count; at++)
        site->id =
            hash_bytes(hash_text(site->id, at->file->feature), &at->offset, sizeof at->offset);
    site->id |= UINT64_C(1) << 63;
    pthread_mutex_lock(&sites.lock);
    size_t slot = site->id % SITE_SLOTS;
    while (sites.slots[slot] && sites.all[sites.slots[slot] - 1].id != site->id)
        slot = (slot + 1) % SITE_SLOTS;
    if (!sites.slots[slot] && sites.count < MOST_SITES) {
        site->index = sites.count;
        sites.all[sites.count++] = *site;
        sites.slots[slot] = (uint16_t)sites.count;
    }
    const struct site *found = sites.slots[slot] ? &sites.all[sites.slots[slot] - 1] : NULL;
    pthread_mutex_unlock(&sites.lock);
    return found;
}

/* Unwinding may take memory, which would bring it back here. */
static const struct site *find_site(bool passes_program) {
    static _Thread_local bool is_busy;
    if (is_busy || !plugins_are_open()) return NULL;
    is_busy = true;
    struct finding finding = {.passes_program = passes_program};
    _Unwind_Backtrace(find_frame, &finding);
    const struct site *site = finding.site.count ? intern(&finding.site) : NULL;
    is_busy = false;
    return site;
}

const struct site *site_of_call(void) {
    return find_site(false);
}

const struct site *site_served(void) {
    return find_site(true);
}

const struct site *site_or_function(const struct site *site, uintptr_t function) {
    struct location place = code_locate_in_plugins(function);
    if (site || !place.plugin) return site;
    return intern(&(struct site){.count = 1, .frames = {{place.plugin, place.offset}}});
}

const struct site *site_at(uint32_t index) {
    return &sites.all[index];
}

void site_write(const struct site *site, char stack[STACK_SIZE]) {
    for (const struct site_frame *at = site->frames; at < site->frames + site->count; at++)
        stack_add(stack,
                  (struct location){OWNER_PLUGIN, at->file, false, at->file->path, at->offset});
}

const char *site_callee(const struct site *site) {
    Dl_info info;
    return site->callee && dladdr((void *)site->callee, &info) && info.dli_sname ? info.dli_sname
                                                                                 : "";
}
