#include "hw/adapter.h"

#include "hw/instance.h"

// A word that enters a buffer's RAM at one edge is read at the next, and can leave at the third.
enum { BUFFER_CYCLES = 2 };

bool hw_adapter_init(HwAdapter *adapter, HwLink *link)
{
    size_t bytes = link->word_bytes;
    *adapter = (HwAdapter){
        .link = link,
        .loader.words = sim_alloc(link->obj.sim, HW_LOAD_WORDS * bytes),
        .storer.words = sim_alloc(link->obj.sim, HWKIT_BURST_WORDS * bytes),
    };
    return adapter->loader.words && adapter->storer.words;
}

void hw_adapter_restart(HwAdapter *adapter)
{
    adapter->loader = (HwLoader){.words = adapter->loader.words};
    adapter->storer = (HwStorer){.words = adapter->storer.words};
}

static unsigned words_to_boundary(const HwLink *link, uint64_t address)
{
    return HWKIT_BURST_WORDS - (address >> __builtin_ctz(link->word_bytes)) % HWKIT_BURST_WORDS;
}

// ---- Loads ----

// An address is offered once the buffer has room for the longest burst.
static void ask(HwLoader *loader, HwLink *link)
{
    while (loader->left && loader->asked - loader->taken <= HWKIT_LOAD_AHEAD) {
        uint64_t room = loader->cycles[(loader->asked + HWKIT_BURST_WORDS - 1) % HW_LOAD_WORDS];
        uint64_t cycle = hw_link_grant(link, HW_AXI_AR, hw_later(loader->next, room));
        unsigned words = words_to_boundary(link, loader->address);
        if (words > loader->left)
            words = (unsigned)loader->left;
        hw_link_read(link, cycle, loader->address, words);
        loader->address += (uint64_t)words * link->word_bytes;
        loader->left -= words;
        loader->asked += words;
        loader->next = cycle + 1;
    }
}

static void collect_words(HwLoader *loader, HwLink *link)
{
    for (HwResponse response;; loader->arrived++) {
        size_t slot = loader->arrived % HW_LOAD_WORDS;
        if (!hw_link_next_word(link, &response, loader->words + slot * link->word_bytes))
            return;
        loader->cycles[slot] = response.cycle + BUFFER_CYCLES;
    }
}

static void take_word(HwLoader *loader, HwLink *link, uint64_t cycle, void *word)
{
    size_t slot = loader->taken++ % HW_LOAD_WORDS;
    hw_copy(word, loader->words + slot * link->word_bytes, link->word_bytes);
    loader->cycles[slot] = cycle + 1;
    ask(loader, link);
}

// ---- Stores ----

// A full burst moves into the slot, which offers its address and hands its length to the sender.
static void send_burst(HwStorer *storer, HwLink *link)
{
    if (!storer->is_full || storer->sent - storer->answered == HWKIT_STORE_BURSTS)
        return;
    uint64_t moved = hw_later(hw_later(storer->next, storer->slot_free),
                              storer->after_answer[storer->sent % HWKIT_STORE_BURSTS]);
    storer->next = moved;
    storer->is_full = false;
    if (!storer->filled)
        return;
    uint64_t addressed = hw_link_grant(link, HW_AXI_AW, moved + 1);
    uint64_t cycle = hw_later(moved + 1, storer->last_sent);
    storer->slot_free = hw_later(addressed, cycle) + 1;
    for (unsigned word = 0; word < storer->filled; word++)
        cycle = hw_link_grant(link, HW_AXI_W, cycle + 1);
    storer->last_sent = cycle;
    hw_link_write(link, hw_later(addressed, cycle), storer->address, storer->filled, storer->words,
                  storer->strobes);
    storer->address += (uint64_t)storer->filled * link->word_bytes;
    storer->filled = 0;
    storer->sent++;
}

static void put_word(HwStorer *storer, HwLink *link, const unsigned char *word, bool last)
{
    size_t bytes = link->word_bytes;
    uint64_t strobes = hw_store_strobes(word, bytes);
    if (strobes || !last) {
        hw_copy(storer->words + storer->filled * bytes, word, bytes);
        storer->strobes[storer->filled++] = strobes;
    }
    if (last)
        storer->state = HW_STORE_ENDED;
    storer->is_full = last || storer->filled == words_to_boundary(link, storer->address);
    send_burst(storer, link);
}

static uint64_t done_cycle(const HwStorer *storer)
{
    if (storer->state != HW_STORE_ENDED || storer->is_full || storer->answered < storer->sent)
        return HW_NEVER;
    return hw_later(storer->next + 1,
                    storer->after_answer[(storer->sent - 1) % HWKIT_STORE_BURSTS]);
}

// ---- The channels ----

uint64_t hw_adapter_ready(const HwAdapter *adapter, unsigned channel)
{
    const HwLoader *loader = &adapter->loader;
    const HwStorer *storer = &adapter->storer;
    switch (channel) {
    case HWKIT_LOAD_COMMAND: return loader->left ? HW_NEVER : loader->next;
    case HWKIT_LOAD_DATA:
        return loader->taken < loader->arrived ? loader->cycles[loader->taken % HW_LOAD_WORDS]
                                               : HW_NEVER;
    case HWKIT_STORE_COMMAND: return storer->state == HW_STORE_CLOSED ? storer->next : HW_NEVER;
    case HWKIT_STORE_DATA:
        return storer->state == HW_STORE_OPEN && !storer->is_full ? storer->next : HW_NEVER;
    default: return done_cycle(storer);
    }
}

void hw_adapter_put(HwAdapter *adapter, unsigned channel, uint64_t cycle, const void *word,
                    bool last)
{
    HwLoader *loader = &adapter->loader;
    HwStorer *storer = &adapter->storer;
    if (channel == HWKIT_LOAD_COMMAND) {
        const HwkitLoad *load = word;
        loader->address = load->address;
        loader->left = load->words;
        loader->next = cycle + 1;
        ask(loader, adapter->link);
        return;
    }
    storer->next = cycle + 1;
    if (channel == HWKIT_STORE_DATA) {
        put_word(storer, adapter->link, word, last);
        return;
    }
    memcpy(&storer->address, word, sizeof storer->address);
    storer->state = HW_STORE_OPEN;
}

void hw_adapter_take(HwAdapter *adapter, unsigned channel, uint64_t cycle, void *word)
{
    if (channel == HWKIT_LOAD_DATA) {
        take_word(&adapter->loader, adapter->link, cycle, word);
        return;
    }
    *(unsigned char *)word = 0;
    adapter->storer.state = HW_STORE_CLOSED;
    adapter->storer.next = cycle + 1;
}

void hw_adapter_collect(HwAdapter *adapter)
{
    HwStorer *storer = &adapter->storer;
    collect_words(&adapter->loader, adapter->link);
    for (HwResponse response; hw_link_next_written(adapter->link, &response);)
        storer->after_answer[storer->answered++ % HWKIT_STORE_BURSTS] = response.cycle + 1;
    send_burst(storer, adapter->link);
}
