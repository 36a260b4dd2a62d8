davit_add_suite(model SOURCES model.c property.c steps.c walk.c)
