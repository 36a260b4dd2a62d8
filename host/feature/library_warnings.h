/* Warns of what the system's loader will do with a plugin, that its author will not expect. */
#ifndef DAVIT_FEATURE_LIBRARY_WARNINGS_H
#define DAVIT_FEATURE_LIBRARY_WARNINGS_H

#include "os/library.h"

#define ENTRY_SYMBOL "davit_plugin_entry"

struct warning_desc {
    struct base *base;
    const char *feature;
    const struct library *library; /* copied, and not yet mapped */
    /* The plugin of a required feature that defines the symbol, or NULL. */
    const char *(*required_definer)(void *user, const char *symbol);
    /* Another feature that may open a library other than `path` by this name, or NULL. */
    const char *(*name_rival)(void *user, const char *name, const char *path);
    void *user;
};

void library_warn(const struct warning_desc *desc);

#endif
