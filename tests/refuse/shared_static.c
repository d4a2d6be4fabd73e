// The testbench cannot reach a static inside a function that the hardware has its own copy of.
static unsigned draw(void)
{
    static unsigned seed = 1; // refuse shared-static
    static unsigned never_changed = 5;
    return seed *= never_changed;
}

unsigned kernel(unsigned x) { return x + draw(); }

int main(void) { return kernel(draw()) == 0; }
