// Points of time against area, and their plot.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *name;
    double time_ns, area;
    bool meets_clock; // one that does not is never on the front
    bool is_on_front;
} Point;

// Marks the points that no other beats in one figure without losing in the other.
void pareto_mark(const GPtrArray *points);
// An SVG document, which the caller frees.
char *pareto_plot(const GPtrArray *points, const char *area_name);
