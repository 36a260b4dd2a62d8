#include "rows.h"

const struct row actor_rows[] = {{0}};
