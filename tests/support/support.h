/* All that the suites share. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "files.h"
#include "fixture.h"
#include "process.h"
#include "record.h"
#include "suite.h"

#endif
