#include "source/library.h"

#include <string.h>

static const struct {
    LibraryKind kind;
    const char *header;
    const char *names;
} functions[] = {
    {LIBRARY_BUILT, "string.h",
     "memcpy memmove memset memcmp memchr strlen strnlen strcmp strncmp strcpy strncpy strchr"},
    {LIBRARY_BUILT, "stdlib.h", "abs labs llabs exit abort"},
    {LIBRARY_BUILT, "math.h",
     "sqrt sqrtf fabs fabsf copysign copysignf floor floorf ceil ceilf trunc truncf round roundf "
     "rint rintf nearbyint nearbyintf lround lroundf llround llroundf lrint lrintf llrint llrintf"},
    {LIBRARY_SUPPLIED, "include/hwkit/hwkit_math.h",
     "sin sinf cos cosf exp expf log logf fmin fminf fmax fmaxf"},
    {LIBRARY_SUPPLIED, "share/hwkit/hwkit_libc.h",
     "isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper "
     "isxdigit tolower toupper htonl htons ntohl ntohs strcat strncat strrchr strstr"},
    {LIBRARY_PORT, NULL,
     "hw_read hw_read_last hw_write hw_write_last hw_try_read hw_try_read_last hw_try_write "
     "hw_try_write_last"},
    {LIBRARY_PORT, NULL,
     "hw_burst_read hw_burst_write hw_load hw_store hw_load_begin hw_load_next hw_store_begin "
     "hw_store_next hw_store_bytes hw_store_end"},
    {LIBRARY_STRIPPED, NULL,
     "assert hw_delay printf fprintf dprintf sprintf snprintf vprintf vfprintf vdprintf vsprintf "
     "vsnprintf puts fputs putchar putc fputc fwrite fflush perror wprintf fwprintf"},
    {LIBRARY_HEAP, NULL,
     "malloc calloc realloc reallocarray free aligned_alloc posix_memalign memalign valloc strdup "
     "strndup asprintf mmap munmap sbrk alloca alloca_with_align"},
    {LIBRARY_IO, NULL,
     "fopen fdopen freopen fclose fread fseek ftell rewind feof ferror fgets fgetc getc getchar "
     "gets getline ungetc scanf fscanf open close read write lseek ioctl remove rename system "
     "popen pclose getenv time clock clock_gettime gettimeofday sleep usleep nanosleep"},
    {LIBRARY_VARARGS, NULL, "va_start va_end va_copy"},
};

LibraryFunction library_function(const Symbol *function)
{
    static const char prefix[] = "__builtin_";
    bool is_builtin = g_str_has_prefix(function->name, prefix);
    const char *name = function->name + (is_builtin ? strlen(prefix) : 0);
    if (function->linked->definition)
        return (LibraryFunction){LIBRARY_NONE, name, NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        bool is_lookalike = functions[i].kind == LIBRARY_PORT && function->declarations->len;
        if (is_one_of(name, functions[i].names) && !is_lookalike)
            return (LibraryFunction){functions[i].kind, name, functions[i].header};
    }
    if (function->origin.kind == ORIGIN_RUNTIME)
        return (LibraryFunction){LIBRARY_RUNTIME, name, NULL};
    // A system header may define small functions itself, as <byteswap.h> does.
    bool has_body = !clang_Cursor_isNull(clang_getCursorDefinition(function->cursor));
    return (LibraryFunction){is_builtin || has_body ? LIBRARY_BUILT : LIBRARY_UNDEFINED, name,
                             NULL};
}

bool is_library_call(const Node *node, const char *names)
{
    const Symbol *callee = node->kind == CXCursor_CallExpr ? node_callee(node) : NULL;
    return callee && !callee->definition && is_one_of(library_function(callee).name, names);
}
