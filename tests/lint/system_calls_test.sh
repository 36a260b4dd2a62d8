#!/bin/sh
# The check of system calls finds one however it is spelt, and only outside os/ and tools/.
. "$(dirname "$0")/expect.sh"

# calls FILE HEADER EXPRESSION
calls() { put "$1" "#include $2" "long f(char *text) { return (long)$3; }"; }

calls host/world/a.c '<string.h>' 'strlen(text)'
passes

put host/os/a.h 'long f(char *text);'
calls host/os/a.c '<unistd.h>' 'unlink(text)'
calls host/tools/cli/a.c '<unistd.h>' 'unlink(text)'
put host/world/a.c '#include "os/a.h"' 'long g(void) { return f(0); }'
passes

calls host/world/a.c '<stdio.h>' 'fopen(text, text)'
fails_with 'host/world/a.c: uses fopen'

calls host/world/tick/a.c '<stdlib.h>' 'getenv(text)'
fails_with 'uses getenv'

calls host/base/a.c '<stdio.h>' 'stderr'
fails_with 'uses stderr'

# Its name starts as that of a pure function.
calls host/base/a.c '<stdio.h>' 'freopen(text, text, 0)'
fails_with 'uses freopen'

put host/api/a.c 'int getpid(void) __attribute__((weak));' 'int f(void) { return getpid(); }'
fails_with 'uses getpid'

put host/os/a.h '#include <unistd.h>' 'static inline int process(void) { return getpid(); }'
calls host/feature/a.c '"os/a.h"' 'process()'
fails_with 'host/feature/a.c: uses getpid'

calls host/world/a.c '<string.h>' 0
put host/world/a.h '#ifdef NDEBUG' '#include <unistd.h>' '#endif'
fails_with 'a.h:2:.*unistd.h> is a header of the system'

put host/world/a.c 'void f(void) { __asm__("nop"); }'
fails_with '__asm__ could hide'

put host/world/a.c '#error it cannot be checked'
expect 123 'it cannot be checked'
