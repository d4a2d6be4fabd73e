// An interpreter whose state mixes data, pointers into itself, a port and a function pointer.
#include <ctype.h>
#include <stdlib.h>

typedef struct Machine Machine;
typedef void (*Operation)(Machine *);

struct Machine {
    int stack[8], *top;
    const char *next;
    Operation previous;
};

static void push(Machine *m) { *m->top++ = m->next[-1] - '0'; }
static void add(Machine *m) { m->top--, m->top[-1] += *m->top; }
static void twice(Machine *m) { m->top[-1] *= 2; }

int kernel(const char *program, int *results)
{
    const int depth = 8;
    int reversed[depth];
    Machine m = {.next = program};
    m.top = m.stack;
    for (char c; (c = *m.next++);) {
        if (c == '!')
            exit(0);
        if (c != '.')
            m.previous = isdigit(c) ? push : c == '+' ? add : twice;
        m.previous(&m);
    }
    int count = m.top - m.stack;
    for (int i = 0; i < count; i++)
        reversed[i] = m.top[-1 - i];
    for (int i = 0; i < count; i++)
        results[i] = reversed[count - 1 - i];
    return count;
}

int main(void)
{
    int results[8] = {0};
    if (kernel("34+*.125+.", results) != 2 || results[0] != 28 || results[1] != 8)
        return 1;
    kernel("1!", results);
    return 1;
}
