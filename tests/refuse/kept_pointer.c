// A pointer argument may be saved for the rest of a call, and no longer.
static int *kept, *cursor;

int kernel(int *data, int count)
{
    for (cursor = data; cursor < data + count; cursor++)
        ++*cursor;
    if (count)
        kept = data;
    return *kept; // refuse kept-pointer
}
