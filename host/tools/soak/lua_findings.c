#include "tools/soak/lua_findings.h"

#include <string.h>

static bool take_place(struct verdict *error, const char *text) {
    size_t file = strcspn(text, ":");
    size_t digits = text[file] ? strspn(text + file + 1, "0123456789") : 0;
    if (!digits || text[file + 1 + digits] != ':') return false;
    snprintf(error->topic, sizeof error->topic, "%.*s", (int)(file + 1 + digits), text);
    return true;
}

bool lua_error_place(struct verdict *error) {
    return take_place(error, error->message);
}

/* For an error that came too often it has that error's topic, so the two are one finding. */
void lua_quarantine_judge(const davit_message *message, struct verdict *verdict) {
    static const char last_error[] = "last with: ";
    if (message->code != DAVIT_LIMIT || !strstr(message->text, "is quarantined") ||
        !verdict_give(verdict, CODE_QUARANTINE, message->feature, NULL, "%s", message->text))
        return;
    const char *error = strstr(message->text, last_error);
    if (error) take_place(verdict, error + strlen(last_error));
}

/* Lua and the binding both name what they got in place of a value. */
bool lua_error_excuse(struct verdict *error, const char *event) {
    if (!strstr(error->message, " nil")) return false;
    size_t length = strlen(error->message);
    snprintf(error->message + length, sizeof error->message - length,
             "; soak does not know the payload of '%s', so it has not tested that event", event);
    error->is_warning = true;
    error->cure = "declare the event, with its fields, under \"events\" in the manifest";
    return true;
}

static const char *cure_of(const struct verdict *verdict) {
    switch (verdict->code) {
    case CODE_FIELD:
        return verdict->cure != codes[CODE_FIELD].cure
                   ? "give the old owner or root back in a scope:undo()"
                   : "use scope:override{}, which ends with its scope; if play is meant to change "
                     "it, list it in soak.changes";
    case CODE_REACTIVATION:
    case CODE_SHARED_STATE:
        return "keep it in scope.state or a field: all worlds and activations share what is "
               "global, or local to a file";
    case CODE_ROLLBACK: return "leave events, and what cannot be taken back, to the `commit` hook";
    case CODE_SAVE:
        return "keep it in scope.state or a field; start play's timers, tasks and overrides again "
               "in `restore`";
    case CODE_LEDGER_GROWTH:
        return "acquire through an attachment or scope:for_actor(), or release() the entry before "
               "taking another";
    case CODE_HEAP_GROWTH:
        return "look for a table that only grows: remove what it is done with, and keep it in "
               "scope.state, which ends when the feature leaves";
    case CODE_GAUGE: return "give it back in a scope:undo()";
    default: return verdict->cure;
    }
}

/* One with a stack is in the feature's library. */
void lua_cure_give(struct verdict *verdict) {
    if (!*verdict->stack) verdict->cure = cure_of(verdict);
}
