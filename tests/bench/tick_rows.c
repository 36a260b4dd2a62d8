#include "rows.h"

const struct row tick_rows[] = {{0}};
