#pragma once

#include <jansson.h>

// An array of records as JUnit XML, with a suite for each test. The caller frees.
char *junit_report(const json_t *records);
