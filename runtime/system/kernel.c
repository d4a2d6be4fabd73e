// The bare-metal workload: an ELF file in physical memory, its command line at the top of that
// memory, and the `tohost` word through which Spike's programs and riscv-tests reach their host.
#include "sim/list.h"
#include "system/system.h"

#include <inttypes.h>

enum { BOOT_ALIGNMENT = 16 };

typedef struct {
    HwWorkload workload;
    HwBootInfo *boot; // as it lies in the guest's memory
    uint64_t boot_address, boot_size;
    const HwSymbol *to_host, *from_host, *stack_guard;
    HwAddressSpace space; // the system's, but for stores to `tohost` and the stack's guard
    uint64_t loaded_bytes, host_requests;
} Kernel;

// ---- tohost ----

enum { CONSOLE_WRITE = 0x0101, COMMAND_SHIFT = 48, CALL_WRITE = 64, CALL_EXIT = 93, NO_CALL = -38 };

// The block holds a call's number and arguments, and gets its result.
static void serve_call(const Kernel *kernel, uint64_t block)
{
    HwSystem *system = kernel->workload.system;
    uint64_t words[4] = {0};
    hw_system_read(system, block, words, sizeof words);
    int64_t result = words[0] == CALL_WRITE ? 0 : NO_CALL;
    if (words[0] == CALL_EXIT)
        hw_system_guest_exits(system, words[1]);
    for (char byte;
         (uint64_t)result < words[3] && hw_system_read(system, words[2] + result, &byte, 1);
         result++)
        hw_uart_send(system->uart, byte);
    hw_system_write(system, block, &result, sizeof result);
    if (kernel->from_host)
        hw_system_write(system, kernel->from_host->address, &(uint64_t){1}, sizeof(uint64_t));
}

static void serve_to_host(Kernel *kernel)
{
    HwSystem *system = kernel->workload.system;
    uint64_t request = 0;
    if (!hw_system_read(system, kernel->to_host->address, &request, sizeof request) || !request)
        return;
    kernel->host_requests++;
    hw_system_zero(system, kernel->to_host->address, sizeof request);
    if (request >> COMMAND_SHIFT == CONSOLE_WRITE)
        hw_uart_send(system->uart, (char)request);
    else if (request >> COMMAND_SHIFT == 0 && request & 1)
        hw_system_guest_exits(system, request >> 1);
    else if (request >> COMMAND_SHIFT == 0)
        serve_call(kernel, request);
}

// ---- The harts' view ----

static bool shares_page(const HwSymbol *symbol, uint64_t address)
{
    return symbol && symbol->address / HW_GUEST_PAGE == address / HW_GUEST_PAGE;
}

static unsigned char *find_page(HwAddressSpace *space, uint64_t address, HwAccessKind access)
{
    const Kernel *kernel = CONTAINER_OF(space, Kernel, space);
    HwAddressSpace *physical = hw_system_space(kernel->workload.system);
    bool is_watched = access == HW_ACCESS_WRITE && (shares_page(kernel->to_host, address) ||
                                                    shares_page(kernel->stack_guard, address));
    return is_watched ? NULL : physical->page(physical, address, access);
}

static bool watch_access(HwAddressSpace *space, HwHart *hart, bool is_write, uint64_t address,
                         void *data, unsigned size)
{
    Kernel *kernel = CONTAINER_OF(space, Kernel, space);
    HwAddressSpace *physical = hw_system_space(kernel->workload.system);
    if ((is_write && shares_page(kernel->stack_guard, address)) ||
        !physical->access(physical, hart, is_write, address, data, size))
        return false;
    if (is_write && kernel->to_host && address == kernel->to_host->address)
        serve_to_host(kernel);
    return true;
}

// ---- Loading ----

static bool load_segment(Kernel *kernel, HwSegment segment)
{
    HwSystem *system = kernel->workload.system;
    const HwElf *elf = kernel->workload.elf;
    // With -Ttext alone, a linker puts the file's headers and notes just below the program.
    if (elf->headers_address && elf->headers_address - segment.address < segment.size &&
        segment.load_address < HW_MEMORY_BASE &&
        !hw_system_is_memory(system, segment.load_address)) {
        uint64_t below = HW_MEMORY_BASE - segment.load_address;
        if (below >= segment.size && !(segment.access & HW_SEGMENT_EXECUTE))
            return true;
        if (below < segment.file_size)
            segment = (HwSegment){.load_address = HW_MEMORY_BASE,
                                  .size = segment.size - below,
                                  .bytes = segment.bytes + below,
                                  .file_size = segment.file_size - below};
    }
    uint64_t end = segment.load_address + segment.size;
    bool meets_boot = end > kernel->boot_address &&
                      segment.load_address < kernel->boot_address + kernel->boot_size;
    if (meets_boot || !hw_system_zero(system, segment.load_address, segment.size)) {
        sim_fail_at(system->obj.sim, HW_STATUS_REFUSED, NULL,
                    "cannot run %s: its segment from 0x%" PRIx64 " to 0x%" PRIx64
                    " does not fit the memory, which has room from 0x%x to 0x%" PRIx64,
                    elf->name, segment.load_address, end, HW_MEMORY_BASE, kernel->boot_address);
        return false;
    }
    kernel->loaded_bytes += segment.file_size;
    return hw_system_write(system, segment.load_address, segment.bytes, segment.file_size);
}

static void load(HwWorkload *workload)
{
    Kernel *kernel = (Kernel *)workload;
    const HwElf *elf = workload->elf;
    uint64_t entry = elf->entry;
    for (const HwSegment *each = elf->segments; each < elf->segments + elf->segment_count; each++) {
        if (!load_segment(kernel, *each))
            return;
        if (elf->entry - each->address < each->size)
            entry = each->load_address + (elf->entry - each->address);
    }
    hw_system_write(workload->system, kernel->boot_address, kernel->boot, kernel->boot_size);
    for (unsigned i = 0; i < hw_system_hart_count(workload->system); i++) {
        HwHart *hart = hw_system_hart(workload->system, i);
        hw_hart_set_reg(hart, HW_REG_A0, i);
        hw_hart_set_reg(hart, HW_REG_A1, kernel->boot_address);
        hw_hart_start(hart, entry);
    }
}

static bool make_boot_info(Kernel *kernel, const char *const *arguments)
{
    HwSystem *system = kernel->workload.system;
    const char *name = kernel->workload.elf->name;
    size_t argc = 1, text_size = strlen(name) + 1;
    for (; arguments && arguments[argc - 1]; argc++)
        text_size += strlen(arguments[argc - 1]) + 1;
    size_t offset = sizeof(HwBootInfo) + (argc + 1) * sizeof(uint64_t);
    kernel->boot_size = (offset + text_size + BOOT_ALIGNMENT - 1) & -(size_t)BOOT_ALIGNMENT;
    if (kernel->boot_size > hw_system_memory_size(system)) {
        sim_fail_at(system->obj.sim, HW_STATUS_REFUSED, NULL,
                    "cannot run %s: its command line is larger than the memory", name);
        return false;
    }
    kernel->boot_address = HW_MEMORY_BASE + hw_system_memory_size(system) - kernel->boot_size;
    HwBootInfo *boot = kernel->boot = sim_alloc(system->obj.sim, kernel->boot_size);
    if (!boot)
        return false;
    *boot = (HwBootInfo){HW_BOOT_MAGIC, hw_system_hart_count(system), argc};
    for (size_t i = 0; i < argc; i++) {
        boot->argv[i] = kernel->boot_address + offset;
        offset = stpcpy((char *)boot + offset, i ? arguments[i - 1] : name) + 1 - (char *)boot;
    }
    return true;
}

static void reg_stats(SimObj *obj)
{
    Kernel *kernel = (Kernel *)obj;
    sim_stat_scalar(obj, "loaded_bytes", "Byte", "Bytes loaded from the file",
                    &kernel->loaded_bytes);
    sim_stat_scalar(obj, "host_requests", "Count", "Requests through tohost",
                    &kernel->host_requests);
}

HwWorkload *hw_kernel_new(HwSystem *system, const HwElf *elf, HwProgramOptions options)
{
    static const SimObjOps object_ops = {.type = "KernelWorkload", .reg_stats = reg_stats};
    static const HwWorkloadOps workload_ops = {.load = load};
    Kernel *kernel = elf ? SIM_OBJ_NEW(Kernel, system->obj.sim,
                                       sim_obj_path(&system->obj, "workload"), &object_ops)
                         : NULL;
    if (!kernel)
        return NULL;
    hw_system_set_workload(system, &kernel->workload, &workload_ops, elf);
    kernel->to_host = hw_elf_find_symbol(elf, "tohost");
    kernel->from_host = hw_elf_find_symbol(elf, "fromhost");
    kernel->stack_guard = hw_elf_find_symbol(elf, "__stack_guard");
    kernel->space =
        (HwAddressSpace){.page = find_page, .access = watch_access, .only_translates = true};
    for (unsigned i = 0; i < hw_system_hart_count(system); i++)
        hw_hart_set_space(hw_system_hart(system, i), &kernel->space);
    return make_boot_info(kernel, options.arguments) ? &kernel->workload : NULL;
}
