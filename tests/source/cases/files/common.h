// Shared by every file.
#pragma once
#include <stdint.h>

typedef struct Point { int16_t x, y; } Point;
enum { SIDES = 4 };
extern int32_t bias, testbench_only;

static inline int32_t length(Point p) { return (p.x < 0 ? -p.x : p.x) + (p.y < 0 ? -p.y : p.y); }
static inline int ticket(void) { static int next; return next++; } // one for each file
inline int32_t halve(int32_t v) { return v / 2; }

int32_t area(const Point corners[SIDES]);
int32_t kernel(const Point corners[SIDES]);
