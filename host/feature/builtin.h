/* The action types that every host has. */
#ifndef DAVIT_FEATURE_BUILTIN_H
#define DAVIT_FEATURE_BUILTIN_H

#include "world/world.h"

davit_status builtin_actions_define(struct realm *realm);

#endif
