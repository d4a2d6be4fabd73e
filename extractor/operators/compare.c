// Comparisons. Magnitudes are ordered like their bit patterns.
#include "format.h"

CIRCUIT bool unordered(Bits a, Bits b)
{
    return is_nan(a) | is_nan(b);
}

CIRCUIT bool equal_numbers(Bits a, Bits b)
{
    return (a == b) | is_zero(a | b);
}

CIRCUIT bool less(Bits a, Bits b)
{
    bool below = (a < b) ^ sign_of(a | b);
    return below & !(equal_numbers(a, b) | unordered(a, b));
}

CIRCUIT bool is_signalling(Bits a)
{
    return is_nan(a) & !(a & QUIET_BIT);
}

CIRCUIT Bits choose(bool first, Bits a, Bits b)
{
    Bits chosen = first | is_nan(b) ? a : b;
    return is_signalling(a) | is_signalling(b) ? nan_from(a, b) : chosen;
}

bool OPERATOR(unordered)(Bits a, Bits b)
{
    return unordered(a, b);
}

bool OPERATOR(equal)(Bits a, Bits b)
{
    return equal_numbers(a, b) & !is_nan(a);
}

bool OPERATOR(less)(Bits a, Bits b)
{
    return less(a, b);
}

Bits OPERATOR(min)(Bits a, Bits b)
{
    return choose(less(a, b), a, b);
}

Bits OPERATOR(max)(Bits a, Bits b)
{
    return choose(less(b, a), a, b);
}
