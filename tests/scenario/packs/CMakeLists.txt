davit_add_suite(packs SOURCES changes.c program.c ../cli/dialogue.c ../cli/talk.c PROGRAM)
