// Stands in for the C library's header while the extractor reads the user's code, so that an
// assertion is one call, which is stripped like printf.
#undef assert
#ifdef NDEBUG
#define assert(...) assert(1)
#else
#define assert(...) assert(__VA_ARGS__)
#endif
#define static_assert _Static_assert
void(assert)(_Bool holds);
