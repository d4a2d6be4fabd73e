// C leaves the distance between two arrays undefined, and these are further apart than any pin.
long span(const char *begin, const char *end) { return end - begin + *begin + end[-1]; }

int main(void)
{
    static char here[4];
    char there[4] = {0};
    return !span(here, there + 4);
}
