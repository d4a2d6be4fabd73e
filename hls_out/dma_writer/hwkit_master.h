// A master port as a kernel sees it. The model and the extracted C share this file.
//
// `HW_MASTER(T) mem;` is an AXI4 master whose data bus carries one T, of 1, 2, 4 ... 64 bytes.
// Addresses count bytes, and counts have 32 bits. Arguments are evaluated once, from left to right.
#ifndef HWKIT_MASTER_H
#define HWKIT_MASTER_H

#include <stdbool.h>
#include <stdint.h>

// The field holds one pointer. The odd type carries T, and as an array it decays to a reference.
struct HwMaster;
#define HW_MASTER(T) __typeof__(__typeof__(T)(*[1])(struct HwMaster *))
#define HW_MASTER_REF(T) __typeof__(__typeof__(T)(**)(struct HwMaster *))

// ---- Whole transfers ----

// These copy `count` elements of any type, and return when the copy is complete. The address is a
// multiple of the largest power of two that divides the sizes of both an element and a bus word.
#define hw_burst_read(m, address, to, count)                                                \
    __extension__({                                                                         \
        HWKIT_BURST(m, address, to, count);                                                 \
        uint32_t hwkit_words = (hwkit_lane + hwkit_pieces + hwkit_lanes - 1) / hwkit_lanes; \
        HWKIT_BEGIN_LOAD(hwkit_bus, hwkit_at, hwkit_pieces ? hwkit_words : 0, true);        \
        unsigned char hwkit_bytes[hwkit_lanes][hwkit_piece];                                \
        for (uint32_t hwkit_i = 0; hwkit_i < hwkit_pieces; hwkit_i++) {                     \
            if (hwkit_i == 0 || hwkit_lane == 0)                                            \
                HWKIT_RECEIVE(hwkit_bus, HWKIT_LOAD_DATA, hwkit_bytes, sizeof hwkit_bytes); \
            __builtin_memcpy(HWKIT_PIECE(hwkit_i), hwkit_bytes[hwkit_lane], hwkit_piece);   \
            hwkit_lane = (hwkit_lane + 1) % hwkit_lanes;                                    \
        }                                                                                   \
        (void)sizeof((void *){hwkit_buffer}); /* which objects to a const buffer */         \
    })
#define hw_burst_write(m, address, from, count)                                               \
    __extension__({                                                                           \
        HWKIT_BURST(m, address, from, count);                                                 \
        unsigned char hwkit_bytes[hwkit_lanes][hwkit_piece] = {{0}};                          \
        uint64_t hwkit_filled = 0;                                                            \
        if (hwkit_pieces) {                                                                   \
            HWKIT_NOTE_ELEMENTS(hwkit_bus, *hwkit_buffer, hwkit_lane *hwkit_piece);           \
            HWKIT_BEGIN_STORE(hwkit_bus, hwkit_at);                                           \
            for (uint32_t hwkit_i = 0; hwkit_i < hwkit_pieces; hwkit_i++) {                   \
                bool hwkit_ends = hwkit_i + 1 == hwkit_pieces;                                \
                __builtin_memcpy(hwkit_bytes[hwkit_lane], HWKIT_PIECE(hwkit_i), hwkit_piece); \
                hwkit_filled |= UINT64_MAX >> (64 - hwkit_piece) << hwkit_lane * hwkit_piece; \
                hwkit_lane = (hwkit_lane + 1) % hwkit_lanes;                                  \
                if (hwkit_ends || hwkit_lane == 0) {                                          \
                    HWKIT_STORE_WORD(hwkit_bus, hwkit_bytes, hwkit_filled, hwkit_ends,        \
                                     sizeof hwkit_bytes);                                     \
                    hwkit_filled = 0;                                                         \
                }                                                                             \
            }                                                                                 \
            HWKIT_AWAIT_STORE(hwkit_bus);                                                     \
        }                                                                                     \
    })

// One bus word: `T word = hw_load(m, address)` and `hw_store(m, address, word)`.
#define hw_load(m, address)                                                         \
    __extension__({                                                                 \
        void *hwkit_source = HWKIT_HANDLE(m);                                       \
        HWKIT_BEGIN_LOAD(hwkit_source, address, 1, true);                           \
        HWKIT_BUS_WORD(m) hwkit_one;                                                \
        HWKIT_RECEIVE(hwkit_source, HWKIT_LOAD_DATA, &hwkit_one, sizeof hwkit_one); \
        hwkit_one;                                                                  \
    })
#define hw_store(m, address, ...)                                                         \
    __extension__({                                                                       \
        void *hwkit_target = HWKIT_HANDLE(m);                                             \
        uint64_t hwkit_place = (address);                                                 \
        HWKIT_BUS_WORD(m) hwkit_only = (__VA_ARGS__);                                     \
        HWKIT_NOTE_ELEMENTS(hwkit_target, hwkit_only, 0);                                 \
        HWKIT_BEGIN_STORE(hwkit_target, hwkit_place);                                     \
        HWKIT_STORE_WORD(hwkit_target, &hwkit_only, UINT64_MAX, true, sizeof hwkit_only); \
        HWKIT_AWAIT_STORE(hwkit_target);                                                  \
    })

// ---- A word at a time, one each clock ----

// Asks for `count` bus words, which hw_load_next then gives in order. All must be taken. Another
// load may begin while at most HWKIT_LOAD_AHEAD words of earlier ones are still to be taken.
#define hw_load_begin(m, address, count)                      \
    __extension__({                                           \
        void *hwkit_asked = HWKIT_HANDLE(m);                  \
        HWKIT_BEGIN_LOAD(hwkit_asked, address, count, false); \
    })
#define hw_load_next(m)                                                                  \
    __extension__({                                                                      \
        HWKIT_BUS_WORD(m) hwkit_next;                                                    \
        HWKIT_RECEIVE(HWKIT_HANDLE(m), HWKIT_LOAD_DATA, &hwkit_next, sizeof hwkit_next); \
        hwkit_next;                                                                      \
    })

// Any number of bus words go to consecutive addresses, and hw_store_end returns once they are all
// in memory. Bit k of `strobes` says whether byte k is written. A port has one store open at most.
#define hw_store_begin(m, address)                                     \
    __extension__({                                                    \
        void *hwkit_opened = HWKIT_HANDLE(m);                          \
        HWKIT_NOTE_ELEMENTS(hwkit_opened, *(HWKIT_BUS_WORD(m) *)0, 0); \
        HWKIT_BEGIN_STORE(hwkit_opened, address);                      \
    })
#define hw_store_next(m, ...) hw_store_bytes(m, (__VA_ARGS__), UINT64_MAX)
#define hw_store_bytes(m, word, strobes)                                                   \
    __extension__({                                                                        \
        void *hwkit_filling = HWKIT_HANDLE(m);                                             \
        HWKIT_BUS_WORD(m) hwkit_value = (word);                                            \
        HWKIT_STORE_WORD(hwkit_filling, &hwkit_value, strobes, false, sizeof hwkit_value); \
    })
#define hw_store_end(m)                                                         \
    __extension__({                                                             \
        void *hwkit_closed = HWKIT_HANDLE(m);                                   \
        unsigned char hwkit_none[sizeof(HWKIT_BUS_WORD(m))] = {0};              \
        HWKIT_STORE_WORD(hwkit_closed, hwkit_none, 0, true, sizeof hwkit_none); \
        HWKIT_AWAIT_STORE(hwkit_closed);                                        \
    })

// ---- What the macros expand to ----

// Between the kernel and the logic that speaks AXI4 lie five blocking channels.
enum {
    HWKIT_LOAD_COMMAND, // a HwkitLoad, with `last` if the same call takes all its words
    HWKIT_LOAD_DATA,
    HWKIT_STORE_COMMAND, // an address
    // A word, then its strobes in whole bytes. `last` ends the store, and without any strobes it
    // brings no word.
    HWKIT_STORE_DATA,
    HWKIT_STORE_DONE, // one byte, which means nothing
    HWKIT_CHANNELS
};

typedef struct __attribute__((packed)) {
    uint64_t address;
    uint32_t words;
} HwkitLoad;

// The sizes of that logic.
enum {
    HWKIT_MAX_WORD_BYTES = 64,
    HWKIT_BURST_WORDS = 16, // no burst crosses a multiple of this, and so none a 4 KiB boundary
    HWKIT_LOAD_BUFFER_WORDS = 256,
    HWKIT_LOAD_AHEAD = HWKIT_LOAD_BUFFER_WORDS - HWKIT_BURST_WORDS,
    HWKIT_STORE_BURSTS = 16, // that may await their responses
};
#define HWKIT_STROBE_BYTES(word_bytes) (((word_bytes) + 7) / 8)

#ifndef HWKIT_HANDLE
// Whatever turns extracted C into hardware, or runs it, supplies these. `channel` is the address of
// the field plus the channel's number.
bool hwkit_stream_master_read(void *channel, void *word, __SIZE_TYPE__ size);
void hwkit_stream_master_write(void *channel, const void *word, __SIZE_TYPE__ size, bool last);
#define HWKIT_HANDLE(m) ((void *)(m))
#define HWKIT_SEND(handle, channel, word, size, last) \
    hwkit_stream_master_write((char *)(handle) + (channel), word, size, last)
#define HWKIT_RECEIVE(handle, channel, word, size) \
    (void)hwkit_stream_master_read((char *)(handle) + (channel), word, size)
#define HWKIT_NOTE_ELEMENTS(handle, element, offset) (void)0
#endif

#define HWKIT_BUS_WORD(m) __typeof__((*(m))((struct HwMaster *)0))

#define HWKIT_BEGIN_LOAD(handle, address, count, is_whole) \
    HwkitLoad hwkit_load = {address, count};               \
    HWKIT_SEND(handle, HWKIT_LOAD_COMMAND, &hwkit_load, sizeof hwkit_load, is_whole)
#define HWKIT_BEGIN_STORE(handle, address) \
    uint64_t hwkit_start = (address);      \
    HWKIT_SEND(handle, HWKIT_STORE_COMMAND, &hwkit_start, sizeof hwkit_start, false)
#define HWKIT_STORE_WORD(handle, word, strobes, last, size)                          \
    uint64_t hwkit_strobes = (strobes) & UINT64_MAX >> (64 - (size));                \
    unsigned char hwkit_beat[(size) + HWKIT_STROBE_BYTES(size)];                     \
    __builtin_memcpy(hwkit_beat, word, size);                                        \
    __builtin_memcpy(hwkit_beat + (size), &hwkit_strobes, HWKIT_STROBE_BYTES(size)); \
    HWKIT_SEND(handle, HWKIT_STORE_DATA, hwkit_beat, sizeof hwkit_beat, last)
#define HWKIT_AWAIT_STORE(handle) \
    unsigned char hwkit_response; \
    HWKIT_RECEIVE(handle, HWKIT_STORE_DONE, &hwkit_response, 1)

// A burst moves pieces, of which both an element and a bus word hold a whole number. The bits of
// the address below a piece stay in hwkit_at, so that the simulator sees any that are set.
#define HWKIT_BURST(m, address, buffer, count)                                                  \
    void *hwkit_bus = HWKIT_HANDLE(m);                                                          \
    uint64_t hwkit_at = (address);                                                              \
    __auto_type hwkit_buffer = (buffer);                                                        \
    enum {                                                                                      \
        hwkit_sizes = sizeof *hwkit_buffer | sizeof(HWKIT_BUS_WORD(m)),                         \
        hwkit_piece = hwkit_sizes & -hwkit_sizes,                                               \
        hwkit_lanes = sizeof(HWKIT_BUS_WORD(m)) / hwkit_piece                                   \
    };                                                                                          \
    uint32_t hwkit_pieces = (uint32_t)(count) * (uint32_t)(sizeof *hwkit_buffer / hwkit_piece); \
    unsigned hwkit_lane = hwkit_at / hwkit_piece % hwkit_lanes;                                 \
    hwkit_at &= ~(uint64_t)((hwkit_lanes - 1) * hwkit_piece)
#define HWKIT_PIECE(index) ((char *)hwkit_buffer + (__SIZE_TYPE__)(index) * hwkit_piece)

#endif
