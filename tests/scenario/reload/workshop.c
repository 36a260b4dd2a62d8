#include "workshop.h"

#include <stdlib.h>
#include <string.h>

const char *workshop_path(const char *path) {
    char *folder = text_of("%s", library_path("any"));
    *strstr(folder, "any/any.so") = '\0';
    return text_of("%s%s", folder, path);
}

void compile_with(const char *compiler, const char *path, const char *source, const char *flags) {
    char *folder = text_of("%s", workshop_path(path)), *leaf = strrchr(folder, '/');
    *leaf++ = '\0';
    const char *line =
        text_of("%s -x %s -shared -fPIC -I'" DAVIT_TEST_SDK "' - -x none -o %s -L. "
                "-Wl,--no-as-needed %s",
                compiler, strstr(compiler, "++") ? "c++ -std=c++20" : "c", leaf, flags);
    assert_exit(command_run((struct command){.arguments = DAVIT_NAMES("/bin/sh", "-c", line),
                                             .input = source,
                                             .folder = folder_make(folder)}),
                0);
}

void compile(const char *path, const char *source, const char *flags) {
    compile_with(DAVIT_TEST_CC, path, source, flags);
}

const char *teller_source(const char *source, const char *value) {
    return text_of("%s\n#include <davit/plugin.h>\n"
                   "static davit_status tell(davit_scope scope) {\n"
                   "    davit_log(scope, DAVIT_LOG_WARNING, \"tells %%d\", (int)(%s));\n"
                   "    return DAVIT_OK;\n"
                   "}\n"
                   "DAVIT_PLUGIN(.on_activate = tell)\n",
                   source, value);
}

void teller_write(const char *feature, const char *members, const char *source, const char *value,
                  const char *flags) {
    plugin_write(feature, "stamp", members);
    compile(text_of("%s/%s.so", feature, feature), teller_source(source, value), flags);
}

int told(const char *feature) {
    char start[64];
    snprintf(start, sizeof start, "%s: tells ", feature);
    assert_that(strstr(fx.log, start));
    return (int)strtol(strstr(fx.log, start) + strlen(start), NULL, 10);
}

int told_by(davit_status (*change)(const char *feature), const char *feature) {
    log_clear(&fx);
    assert_ok(change(feature));
    return told(feature);
}
