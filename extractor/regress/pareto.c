#include "regress/pareto.h"

#include "base/each.h"
#include "base/markup.h"

enum { WIDTH = 860, HEIGHT = 520, LEFT = 80, RIGHT = 650, TOP = 40, BOTTOM = 460, TICKS = 6 };

static bool beats(const Point *a, const Point *b)
{
    return a->meets_clock && a->time_ns <= b->time_ns && a->area <= b->area &&
           (a->time_ns < b->time_ns || a->area < b->area);
}

void pareto_mark(const GPtrArray *points)
{
    FOR_EACH (Point, point, points) {
        point->is_on_front = point->meets_clock;
        FOR_EACH (Point, other, points)
            point->is_on_front &= !beats(other, point);
    }
}

// From zero to a round number of steps.
typedef struct {
    double step;
    int steps;
} Axis;

static Axis axis_for(double most)
{
    double step = markup_round_step(MAX(most, TICKS) / TICKS);
    return (Axis){step, (int)(most / step) + 1};
}

static double along(Axis axis, double value, double from, double to)
{
    return from + (to - from) * value / (axis.step * axis.steps);
}

static void draw_axes(GString *svg, Axis x, Axis y, const char *area_name)
{
    for (int i = 0; i <= x.steps; i++) {
        double at = along(x, i * x.step, LEFT, RIGHT);
        markup_append(svg,
                      "<path d='M%.1f %dV%d' stroke='#ddd'/><text x='%.1f' y='%d' "
                      "text-anchor='middle'>%.10g</text>\n",
                      at, TOP, BOTTOM, at, BOTTOM + 18, i * x.step);
    }
    for (int i = 0; i <= y.steps; i++) {
        double at = along(y, i * y.step, BOTTOM, TOP);
        markup_append(svg,
                      "<path d='M%d %.1fH%d' stroke='#ddd'/><text x='%d' y='%.1f' "
                      "text-anchor='end'>%.10g</text>\n",
                      LEFT, at, RIGHT, LEFT - 8, at + 4, i * y.step);
    }
    markup_append(svg,
                  "<text x='%d' y='%d' text-anchor='middle'>area (%s)</text><text x='12' "
                  "y='%d'>time (ns)</text>\n"
                  "<text x='%d' y='%d' text-anchor='end' fill='#666'>blue: Pareto front; grey: "
                  "beaten; hollow: misses its clock</text>\n",
                  (LEFT + RIGHT) / 2, BOTTOM + 44, area_name, TOP - 18, RIGHT, TOP - 18);
}

static int by_area(const void *first, const void *second)
{
    double a = (*(Point *const *)first)->area, b = (*(Point *const *)second)->area;
    return (a > b) - (a < b);
}

char *pareto_plot(const GPtrArray *points, const char *area_name)
{
    double area = 0, time_ns = 0;
    g_autoptr(GPtrArray) front = g_ptr_array_new();
    FOR_EACH (Point, point, points) {
        area = MAX(area, point->area);
        time_ns = MAX(time_ns, point->time_ns);
        if (point->is_on_front)
            g_ptr_array_add(front, point);
    }
    g_ptr_array_sort(front, by_area);
    Axis x = axis_for(area), y = axis_for(time_ns);

    GString *svg = g_string_new(NULL);
    markup_append(svg,
                  "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' "
                  "font-family='sans-serif' font-size='12'>\n"
                  "<rect width='100%%' height='100%%' fill='white'/>\n",
                  WIDTH, HEIGHT);
    draw_axes(svg, x, y, area_name);
    g_string_append(svg, "<polyline fill='none' stroke='#1f66b3' points='");
    FOR_EACH (Point, point, front)
        markup_append(svg, "%.1f,%.1f ", along(x, point->area, LEFT, RIGHT),
                      along(y, point->time_ns, BOTTOM, TOP));
    g_string_append(svg, "'/>\n");
    FOR_EACH (Point, point, points) {
        double cx = along(x, point->area, LEFT, RIGHT), cy = along(y, point->time_ns, BOTTOM, TOP);
        const char *colour = point->is_on_front ? "#1f66b3" : "#999";
        markup_append(
            svg,
            "<circle cx='%.1f' cy='%.1f' r='5' stroke='%s' fill='%s'><title>%s</title></circle>\n",
            cx, cy, colour, point->meets_clock ? colour : "white", point->name);
        if (point->is_on_front)
            markup_append(svg, "<text x='%.1f' y='%.1f'>%s</text>\n", cx + 8, cy - 6, point->name);
    }
    g_string_append(svg, "</svg>\n");
    return g_string_free(svg, FALSE);
}
