// The C library as kernels get it. This is compiled into the hardware, not into hwkit.

typedef __SIZE_TYPE__ hwkit_size;

// Copies by words, so that each step is one access of a RAM. `count` is in words.
// NOLINTBEGIN(bugprone-macro-parentheses): `Word` is a type.
#define HWKIT_COPIES(bytes, Word)                                           \
    void hwkit_memcpy_##bytes(Word *to, const Word *from, unsigned count)   \
    {                                                                       \
        for (unsigned copied = 0; copied < count; copied++)                 \
            to[copied] = from[copied];                                      \
    }                                                                       \
    void hwkit_memmove_##bytes(Word *to, const Word *from, unsigned count)  \
    {                                                                       \
        if (to <= from)                                                     \
            hwkit_memcpy_##bytes(to, from, count);                          \
        else                                                                \
            for (unsigned left = count; left > 0; left--)                   \
                to[left - 1] = from[left - 1];                              \
    }                                                                       \
    void hwkit_memset_##bytes(Word *to, unsigned char byte, unsigned count) \
    {                                                                       \
        for (unsigned filled = 0; filled < count; filled++)                 \
            to[filled] = (Word)(byte * 0x0101010101010101U);                \
    }
// NOLINTEND(bugprone-macro-parentheses)

HWKIT_COPIES(1, __UINT8_TYPE__)
HWKIT_COPIES(2, __UINT16_TYPE__)
HWKIT_COPIES(4, __UINT32_TYPE__)
HWKIT_COPIES(8, __UINT64_TYPE__)
#undef HWKIT_COPIES

int hwkit_libc_memcmp(const unsigned char *left, const unsigned char *right, hwkit_size length)
{
    for (unsigned i = 0; i < (unsigned)length; i++)
        if (left[i] != right[i])
            return left[i] - right[i];
    return 0;
}

int hwkit_libc_strncmp(const unsigned char *left, const unsigned char *right, hwkit_size length)
{
    for (unsigned i = 0; i < length; i++)
        if (left[i] != right[i] || !left[i])
            return left[i] - right[i];
    return 0;
}

int hwkit_libc_strcmp(const unsigned char *left, const unsigned char *right)
{
    return hwkit_libc_strncmp(left, right, __SIZE_MAX__);
}

hwkit_size hwkit_libc_strnlen(const char *text, hwkit_size limit)
{
    unsigned length = 0;
    while (length < limit && text[length])
        length++;
    return length;
}

hwkit_size hwkit_libc_strlen(const char *text)
{
    return hwkit_libc_strnlen(text, __SIZE_MAX__);
}

char *hwkit_libc_strcpy(char *to, const char *from)
{
    for (unsigned i = 0;; i++) {
        char copied = to[i] = from[i];
        if (!copied)
            return to;
    }
}

char *hwkit_libc_strncpy(char *to, const char *from, hwkit_size length)
{
    char copied = 1;
    for (unsigned i = 0; i < (unsigned)length; i++) {
        if (copied)
            copied = from[i];
        to[i] = copied;
    }
    return to;
}

const void *hwkit_libc_memchr(const unsigned char *bytes, int wanted, hwkit_size length)
{
    for (unsigned i = 0; i < length; i++)
        if (bytes[i] == (unsigned char)wanted)
            return bytes + i;
    return 0;
}

const char *hwkit_libc_strchr(const char *text, int wanted)
{
    for (unsigned i = 0;; i++) {
        if (text[i] == (char)wanted)
            return text + i;
        if (!text[i])
            return 0;
    }
}

int hwkit_libc_abs(int value)
{
    return value < 0 ? -value : value;
}

long hwkit_libc_labs(long value)
{
    return value < 0 ? -value : value;
}

long long hwkit_libc_llabs(long long value)
{
    return hwkit_libc_labs(value);
}

// These are expanded where the ports are known.
void hwkit_input(int port, void *value);
void hwkit_capture(int kind);
void hwkit_done(_Bool exited, int status, const void *result);

_Noreturn void hwkit_libc_exit(int status)
{
    hwkit_done(1, status, 0);
    __builtin_unreachable();
}

_Noreturn void hwkit_libc_abort(void)
{
    hwkit_libc_exit(134); // as a shell reports SIGABRT
}

// A firing captures its inputs again when its first blocking read returns.
static _Bool hwkit_has_read;

void hwkit_begin_firing(void)
{
    hwkit_has_read = 0;
}

void hwkit_after_read(void)
{
    if (!hwkit_has_read)
        hwkit_capture(1);
    hwkit_has_read = 1;
}
