// Writing HTML and SVG.
#pragma once

#include <glib.h>

// Like printf, but what the arguments print is escaped, so users' text stays text.
void markup_append(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The distance between an axis's ticks: 1, 2 or 5 times a power of ten, from `least` up.
double markup_round_step(double least);
