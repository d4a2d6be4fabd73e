// Wraps the runtime's header, like hw_component.h beside it.
#pragma once
#include_next <hwkit/hw_master.h>

#define HWKIT_NEEDS_PRELUDE
#undef HW_MASTER
#define HW_MASTER HW_MASTER
#undef HW_MASTER_REF
#define HW_MASTER_REF HW_MASTER_REF
#undef HW_MASTER_PORT
#define HW_MASTER_PORT HW_MASTER_PORT
#undef hw_burst_read
#define hw_burst_read hw_burst_read
#undef hw_burst_write
#define hw_burst_write hw_burst_write
#undef hw_load
#define hw_load hw_load
#undef hw_store
#define hw_store hw_store
#undef hw_load_begin
#define hw_load_begin hw_load_begin
#undef hw_load_next
#define hw_load_next hw_load_next
#undef hw_store_begin
#define hw_store_begin hw_store_begin
#undef hw_store_next
#define hw_store_next hw_store_next
#undef hw_store_bytes
#define hw_store_bytes hw_store_bytes
#undef hw_store_end
#define hw_store_end hw_store_end
