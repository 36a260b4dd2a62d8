#include "tools/track/accident.h"

#include "tools/text.h"
#include "tools/track/fence.h"
#include "tools/track/redirect.h"
#include "tools/track/track.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum { HANDLER_STACK_SIZE = 1 << 18 };

static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};

static struct {
    struct accident *accident;
    const struct fault_handlers *handlers;
    atomic_flag is_noted;
    int (*has_report)(void); /* these two are AddressSanitizer's, or NULL */
    const char *(*describe_report)(void);
} watch = {.is_noted = ATOMIC_FLAG_INIT};

struct fault_handlers fault_handlers_read(void) {
    struct fault_handlers handlers;
    for (size_t i = 0; i < FAULT_SIGNALS; i++) sigaction(signals[i], NULL, &handlers.actions[i]);
    return handlers;
}

static void blame(const struct plugin_file *plugin) {
    if (plugin && !*watch.accident->feature)
        memcpy(watch.accident->feature, plugin->feature, sizeof plugin->feature);
}

/* After a call to where there is no code, only the caller can be unwound. So for as long as that
 * takes, the interrupted thread is made to look as if it had not yet made the call. */
static void take_stack(ucontext_t *context, uintptr_t address) {
    const mcontext_t registers = context->uc_mcontext;
#if defined(__x86_64__)
    greg_t *general = context->uc_mcontext.gregs;
    if ((uintptr_t)general[REG_RIP] == address) {
        stack_add(watch.accident->stack, code_locate_in_plugins(address));
        general[REG_RIP] = *(greg_t *)general[REG_RSP] - 1;
        general[REG_RSP] += (greg_t)sizeof(greg_t);
    }
#elif defined(__aarch64__)
    if (registers.pc == address) {
        stack_add(watch.accident->stack, code_locate_in_plugins(address));
        context->uc_mcontext.pc = registers.regs[30] - 1;
    }
#else
    (void)address;
#endif
    blame(stack_take(watch.accident->stack, true));
    context->uc_mcontext = registers;
}

static void note_fault(ucontext_t *context, uintptr_t address) {
    struct accident *accident = watch.accident;
    struct location touched = code_locate_in_plugins(address);
    enum fence_fault fault = fence_explain(address, &accident->size);
    const struct site *thread = thread_own_site();
    if (thread && (fault == FENCE_FREED || touched.is_unloaded)) {
        accident->cause = ACCIDENT_THREAD;
        blame(site_plugin(thread));
        site_write(thread, accident->stack);
        return;
    }
    if (fault) accident->cause = fault == FENCE_FREED ? ACCIDENT_FREED : ACCIDENT_PAST_END;
    if (touched.is_unloaded) {
        accident->cause = ACCIDENT_UNLOADED;
        blame(touched.plugin);
    }
    take_stack(context, address);
}

/* A fault comes again when this returns, and then meets the handler that is put back here. */
static void hear_signal(int number, siginfo_t *info, void *context) {
    bool is_fault = info->si_code > 0 && number != SIGTRAP;
    if (!atomic_flag_test_and_set(&watch.is_noted))
        note_fault(context, is_fault && number != SIGFPE && number != SIGILL
                                ? (uintptr_t)info->si_addr
                                : UINTPTR_MAX);
    signal(number, SIG_DFL);
    for (size_t i = 0; is_fault && i < FAULT_SIGNALS; i++) {
        if (signals[i] == number) sigaction(number, &watch.handlers->actions[i], NULL);
    }
    if (!is_fault) raise(number);
}

static void note_end(void) {
    if (atomic_flag_test_and_set(&watch.is_noted)) return;
    watch.accident->is_after_free =
        watch.has_report && watch.has_report() && strstr(watch.describe_report(), "use-after-free");
    blame(stack_take(watch.accident->stack, false));
}

void accident_watch(struct accident *accident, const struct fault_handlers *handlers) {
    watch.accident = accident;
    watch.handlers = handlers;
    sigaltstack(&(stack_t){pages_reserve(HANDLER_STACK_SIZE), 0, HANDLER_STACK_SIZE}, NULL);
    struct sigaction action = {.sa_sigaction = hear_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(signals); i++) sigaction(signals[i], &action, NULL);
    atexit(note_end);
    void (*on_death)(void (*)(void));
    function_find((void *)&on_death, "__sanitizer_set_death_callback");
    function_find((void *)&watch.has_report, "__asan_report_present");
    function_find((void *)&watch.describe_report, "__asan_get_report_description");
    if (on_death) on_death(note_end);
}
