// A static that the testbench shares must leave its function, and this one's type cannot follow.
static unsigned draw(void)
{
    typedef unsigned Seed;
    static Seed seed = 1; // refuse shared-static
    static unsigned never_changed = 5;
    return seed *= never_changed;
}

unsigned kernel(unsigned x) { return x + draw(); }

int main(void) { return kernel(draw()) == 0; }
