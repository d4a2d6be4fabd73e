// hwkit_libc.h must agree with the C library, which the model uses.
#include "source/share/hwkit_libc.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define ASSERT_AGREES(name, ...) assert_true(hwkit_##name(__VA_ARGS__) == name(__VA_ARGS__))

static void characters_agree(void **state)
{
    (void)state;
    for (int c = -128; c < 256; c++) {
        ASSERT_AGREES(isalnum, c);
        ASSERT_AGREES(isalpha, c);
        ASSERT_AGREES(isblank, c);
        ASSERT_AGREES(iscntrl, c);
        ASSERT_AGREES(isdigit, c);
        ASSERT_AGREES(isgraph, c);
        ASSERT_AGREES(islower, c);
        ASSERT_AGREES(isprint, c);
        ASSERT_AGREES(ispunct, c);
        ASSERT_AGREES(isspace, c);
        ASSERT_AGREES(isupper, c);
        ASSERT_AGREES(isxdigit, c);
        ASSERT_AGREES(tolower, c);
        ASSERT_AGREES(toupper, c);
    }
}

static void strings_and_byte_order_agree(void **state)
{
    (void)state;
    const char *texts[] = {"", "a", "aab", "ab", "abaab"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        for (size_t k = 0; k < sizeof texts / sizeof *texts; k++) {
            ASSERT_AGREES(strstr, texts[i], texts[k]);
            ASSERT_AGREES(strrchr, texts[i], texts[k][0]);
        }
    }
    char joined[8] = "ab";
    assert_string_equal(hwkit_strncat(hwkit_strcat(joined, "cd"), "efg", 2), "abcdef");
    ASSERT_AGREES(htons, 0x1234);
    ASSERT_AGREES(ntohs, 0x1234);
    ASSERT_AGREES(htonl, 0x12345678);
    ASSERT_AGREES(ntohl, 0x12345678);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(characters_agree),
        cmocka_unit_test(strings_and_byte_order_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
