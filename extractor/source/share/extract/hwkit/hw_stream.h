// Wraps the runtime's header, like hw_component.h beside it.
#pragma once
#include_next <hwkit/hw_stream.h>

#define HWKIT_NEEDS_PRELUDE
#undef HW_STREAM
#define HW_STREAM HW_STREAM
#undef HW_STREAM_REF
#define HW_STREAM_REF HW_STREAM_REF
#undef hw_read
#define hw_read hw_read
#undef hw_read_last
#define hw_read_last hw_read_last
#undef hw_write
#define hw_write hw_write
#undef hw_write_last
#define hw_write_last hw_write_last
#undef hw_try_read
#define hw_try_read hw_try_read
#undef hw_try_read_last
#define hw_try_read_last hw_try_read_last
#undef hw_try_write
#define hw_try_write hw_try_write
#undef hw_try_write_last
#define hw_try_write_last hw_try_write_last
