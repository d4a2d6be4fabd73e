// The vocabulary of the C that hwkit writes from a schedule. Testbenches do not include this, and
// only clang compiles it, so the names are short and values are bit-precise integers.
#pragma once

#include <hwkit/hw_function.h>

#define U(bits) unsigned _BitInt(bits)
#define S(bits) signed _BitInt(bits)
#define LIKELY(condition) __builtin_expect(!!(condition), 1)

// ---- Memory ----

#define LOAD(place, bytes)                      \
    ({                                          \
        U(8 * (bytes)) word_ = 0;               \
        __builtin_memcpy(&word_, place, bytes); \
        word_;                                  \
    })

#define STORE(place, bytes, value)              \
    ({                                          \
        U(8 * (bytes)) word_ = value;           \
        __builtin_memcpy(place, &word_, bytes); \
    })

#define STORE_BYTES(place, bytes, value, mask)                \
    _Pragma("unroll 16") for (int i_ = 0; i_ < (bytes); i_++) \
    {                                                         \
        if ((mask) >> i_ & 1)                                 \
            (place)[i_] = (unsigned char)((value) >> 8 * i_); \
    }

// A plain function's accesses outside `window`, its copy of the port's HwWindow.
#define LOAD_SLOWLY(window, port, word, bytes) \
    ({                                         \
        U(8 * (bytes)) word_ = 0;              \
        hw_function_load(port, word, &word_);  \
        (window) = call->windows[port];        \
        word_;                                 \
    })

#define STORE_SLOWLY(window, port, word, bytes, value, mask, cycle) \
    ({                                                              \
        U(8 * (bytes)) word_ = value;                               \
        U(((bytes) + 7) / 8 * 8) mask_ = mask;                      \
        hw_function_store(port, word, &word_, &mask_, cycle);       \
        (window) = call->windows[port];                             \
    })

// ---- Floating point ----

#define F32(bits) __builtin_bit_cast(float, (uint32_t)(bits))
#define F64(bits) __builtin_bit_cast(double, (uint64_t)(bits))
#define BITS32(value) __builtin_bit_cast(uint32_t, (float)(value))
#define BITS64(value) __builtin_bit_cast(uint64_t, (double)(value))

// The host's result, unless it is a NaN: which NaN it is, only the hardware's own logic can say.
#define NUMBER_OR(format, native, logic)                              \
    ({                                                                \
        __auto_type number_ = (native);                               \
        LIKELY(number_ == number_) ? BITS##format(number_) : (logic); \
    })

// ---- Streams ----

// A stream's word is TDATA with TLAST above it, and a try's result has its success above that.
#define BEAT(bytes, data, last) ((U(8 * (bytes) + 1))(last) << 8 * (bytes) | (data))
#define LAST_OF(bytes, beat) ((bool)((beat) >> 8 * (bytes)))

// These four happen `stage` cycles after `t`. The blocking ones add their wait to `t`.
#define READ(stream, bytes, stage)                                                      \
    ({                                                                                  \
        U(8 * (bytes)) data_ = 0;                                                       \
        bool last_;                                                                     \
        t = hw_timed_read(timed, stream, t + (stage), &data_, bytes, &last_) - (stage); \
        BEAT(bytes, data_, last_);                                                      \
    })

#define WRITE(stream, bytes, stage, beat)                                                     \
    ({                                                                                        \
        U(8 * (bytes)) data_ = beat;                                                          \
        t = hw_timed_write(timed, stream, t + (stage), &data_, bytes, LAST_OF(bytes, beat)) - \
            (stage);                                                                          \
    })

#define TRY_READ(stream, bytes, stage)                                                \
    ({                                                                                \
        U(8 * (bytes)) data_ = 0;                                                     \
        bool last_ = false;                                                           \
        bool taken_ = hw_timed_try_read(timed, stream, t + (stage), &data_, &last_);  \
        (U(8 * (bytes) + 2)) taken_ << (8 * (bytes) + 1) | BEAT(bytes, data_, last_); \
    })

#define TRY_WRITE(stream, bytes, stage, beat)                                         \
    ({                                                                                \
        U(8 * (bytes)) data_ = beat;                                                  \
        hw_timed_try_write(timed, stream, t + (stage), &data_, LAST_OF(bytes, beat)); \
    })

// ---- Overlapped iterations, which are stepped cycle by cycle ----

// What the stream operations that could not complete in this cycle are waiting for.
typedef struct {
    uint64_t wake;    // the first cycle in which one is known to complete
    HwStream *waited; // one whose cycle is not known yet, or NULL
    bool is_stale;    // others may have run since one was asked
} HwWaits;

// Whether a transfer that has been wanted since `*since`, or else from now, happens in `cycle`.
HW_INLINE_ bool hw_step_allows(HwTimed *timed, HwWaits *waits, HwStream *stream, bool is_write,
                               uint64_t *since, uint64_t cycle)
{
    *since = *since < cycle ? *since : cycle;
    uint64_t ready = is_write ? hw_timed_write_cycle(stream, *since) : hw_timed_read_cycle(stream);
    if (LIKELY(ready <= cycle))
        return true;
    if (ready == HW_NEVER && cycle >= timed->quiet) {
        hw_timed_catch_up(timed, cycle);
        waits->is_stale |= waits->waited != NULL;
        ready = hw_stream_ready(stream, *since);
    }
    if (ready == HW_NEVER && !waits->waited)
        waits->waited = stream;
    if (ready > cycle && ready < waits->wake)
        waits->wake = ready;
    return ready <= cycle;
}

// The next cycle in which anything can happen, after one in which no stage advanced.
HW_INLINE_ uint64_t hw_step_wait(HwTimed *timed, HwWaits waits, uint64_t cycle)
{
    if (waits.is_stale)
        return cycle + 1;
    return waits.waited ? hw_timed_await(timed, waits.waited, cycle + 1, waits.wake) : waits.wake;
}

// Transfers that hw_step_allows has allowed.
#define TAKE(stream, bytes, since)                                          \
    ({                                                                      \
        U(8 * (bytes)) data_ = 0;                                           \
        bool last_ = hw_timed_take(timed, stream, since, t, &data_, bytes); \
        (since) = HW_NEVER;                                                 \
        BEAT(bytes, data_, last_);                                          \
    })

#define PUT(stream, bytes, since, beat)                                             \
    ({                                                                              \
        U(8 * (bytes)) data_ = beat;                                                \
        hw_timed_put(timed, stream, since, t, &data_, bytes, LAST_OF(bytes, beat)); \
        (since) = HW_NEVER;                                                         \
    })

// ---- Checkpoints ----

#define SAVE(local) state->local = local;
#define RESTORE(local) local = state->local;
#define MAY_BE_EMPTY(stream) ((stream)->count >= (stream)->readable)
#define MAY_BE_FULL(stream) ((stream)->count >= (stream)->writable)

// ---- The profile ----

// Charges the cycles since the last charge to a site.
#define CHARGE(site)                      \
    if (site_cycles) {                    \
        site_cycles[site] += t - charged; \
        charged = t;                      \
    }
