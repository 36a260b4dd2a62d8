#include "rows.h"

const struct row event_rows[] = {{0}};
