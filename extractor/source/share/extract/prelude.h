// What the extractor's parser makes of the names that the headers in hwkit/ keep unexpanded.
#define HW_COMPONENT(...)
#define HW_COMPOSITE(...)

struct HwStream;
#define HW_STREAM(T) __typeof__(__typeof__(T)(*[1])(struct HwStream *))
#define HW_STREAM_REF(T) __typeof__(__typeof__(T)(**)(struct HwStream *))

// Each operation is one call. The types are checked later, against hwkit_ports.h.
void hw_delay(const void *self, unsigned long long cycles);
void *hw_read(const void *stream);
void *hw_read_last(const void *stream, _Bool *last);
void hw_write(const void *stream, ...);
void hw_write_last(const void *stream, ...);
_Bool hw_try_read(const void *stream, void *word);
_Bool hw_try_read_last(const void *stream, void *word, _Bool *last);
_Bool hw_try_write(const void *stream, ...);
_Bool hw_try_write_last(const void *stream, ...);
#define hw_read(s) (*(__typeof__((*(s))(0)) *)hw_read(s))
#define hw_read_last(s, last) (*(__typeof__((*(s))(0)) *)hw_read_last(s, last))

struct HwMaster;
#define HW_MASTER(T) __typeof__(__typeof__(T)(*[1])(struct HwMaster *))
#define HW_MASTER_REF(T) __typeof__(__typeof__(T)(**)(struct HwMaster *))
void hw_burst_read(const void *master, unsigned long long address, void *to, unsigned count);
void hw_burst_write(const void *master, unsigned long long address, const void *from,
                    unsigned count);
void *hw_load(const void *master, unsigned long long address);
void hw_store(const void *master, unsigned long long address, ...);
void hw_load_begin(const void *master, unsigned long long address, unsigned count);
void *hw_load_next(const void *master);
void hw_store_begin(const void *master, unsigned long long address);
void hw_store_next(const void *master, ...);
void hw_store_bytes(const void *master, ...);
void hw_store_end(const void *master);
#define hw_load(m, address) (*(__typeof__((*(m))(0)) *)hw_load(m, address))
#define hw_load_next(m) (*(__typeof__((*(m))(0)) *)hw_load_next(m))
