#error "no configuration" // refuse invalid-c
#include "absent.h" // refuse invalid-c
