// Addresses cannot cross the boundary of a plain function.
struct node { int value; struct node *next; };
struct sample { long double level; };

struct node *head; // refuse port-type
int *cursor, *base, storage[4];
const char *names[] = {"a", "b"};

int *kernel( // refuse port-type
    int **rows, // refuse port-type
    struct node by_value, // refuse port-type
    int (*callback)(int), // refuse port-type
    struct sample *samples, // refuse unsupported-type
    char **unused)
{
    *cursor++ = base[0] + names[1][0]; // refuse port-type
    return rows[callback(by_value.value + head->value + !samples)];
}

int main(void)
{
    head = 0;
    cursor = base = storage;
    return !kernel(0, *head, 0, 0, 0) + names[0][0];
}
