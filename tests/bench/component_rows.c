#include "rows.h"

const struct row component_rows[] = {{0}};
