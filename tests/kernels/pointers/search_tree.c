// A search tree in a static pool. Its keys lie beside pointers and are written to a port, and a
// parameter has the function's name.
#include <stddef.h>
#include <stdint.h>

typedef struct Node {
    struct Node *left, *right;
    int16_t key;
} Node;

static Node pool[16], *root;
static int used;

int kernel(int16_t kernel, int16_t sorted[16])
{
    Node **link = &root;
    while (*link && (*link)->key != kernel)
        link = kernel < (*link)->key ? &(*link)->left : &(*link)->right;
    if (!*link && used < 16) {
        *link = &pool[used++];
        **link = (Node){.key = kernel};
    }

    Node *stack[16], **top = stack;
    int16_t *out = sorted;
    for (Node *node = root; node || top > stack; node = node->right) {
        for (; node; node = node->left)
            *top++ = node;
        node = *--top;
        *out++ = node->key;
    }
    return out - sorted;
}

int main(void)
{
    int16_t sorted[16] = {0};
    int count = 0;
    for (int i = 0; i < 20; i++)
        count = kernel(i * 37 % 13 - 6, sorted);
    return count != 13 || sorted[0] != -6 || sorted[12] != 6;
}
