#include "rows.h"

const struct row replication_rows[] = {{0}};
