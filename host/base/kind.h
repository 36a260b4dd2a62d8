/* Values as people spell them, in files and at the console. None of it depends on the locale. */
#ifndef DAVIT_BASE_KIND_H
#define DAVIT_BASE_KIND_H

#include "base/base.h"

/* Reads one word as a value of a field's kind, or as TEXT, which borrows `word`: true, -5, 1e3,
 * 1,2 or [1, 2], a name. Integers are exact. The only ACTOR is "none", so look actors up first.
 * ANY gives a BOOL, F64, VEC2 or VEC3 if the word is one, a U64 for an integer that an F64 would
 * round, and otherwise TEXT. The value has no key, and its unused bytes are zero. */
davit_status literal_parse(struct base *base, const char *word, davit_kind kind,
                           davit_value *value);

/* As value_convert(), for an ANY parameter: it also takes a TEXT that spells the value, and a LIST
 * for a vector. */
davit_status literal_convert(struct base *base, const davit_value *written, davit_kind kind,
                             davit_value *value);

/* The length of the decimal number that `text` starts with; 0 if there is none. */
size_t literal_number_length(const char *text);

#endif
