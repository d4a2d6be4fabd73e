// Included by <hwkit/hwkit.h> while the extractor preprocesses the user's code. These names pass
// through as written, even out of other macros, and prelude.h gives them a meaning for the parser.
#define HWKIT_EXTRACTING_COMPONENTS
#undef SIM_ONLY
#undef HW_COMPONENT
#undef HW_ON_START
#undef HW_FREE_RUNNING
#undef HW_IN
#undef HW_OUT
#undef HW_STREAM_IN
#undef HW_STREAM_OUT
#undef HW_STREAM
#undef HW_STREAM_REF
#undef hw_delay
#undef hw_read
#undef hw_read_last
#undef hw_write
#undef hw_write_last
#undef hw_try_read
#undef hw_try_read_last
#undef hw_try_write
#undef hw_try_write_last
