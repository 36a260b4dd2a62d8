#include "rows.h"

const struct row feature_rows[] = {{0}};
