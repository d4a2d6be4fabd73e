#include "cosim/axi_master.h"

#include <inttypes.h>

enum { BURST_INCR = 1, BOUNDARY = 4096 };

typedef struct {
    uint64_t address;
    unsigned words;
} Address;

typedef struct {
    uint64_t strobes;
    unsigned char data[];
} Word;

static const char *const PAYLOADS[HW_AXI_CHANNELS][AXI_MAX_PAYLOAD] = {
    [HW_AXI_AR] = {"ARADDR", "ARLEN", "ARSIZE", "ARBURST"},
    [HW_AXI_AW] = {"AWADDR", "AWLEN", "AWSIZE", "AWBURST"},
    [HW_AXI_W] = {"WDATA", "WSTRB", "WLAST"},
};
static const char *const HANDSHAKES[HW_AXI_CHANNELS][2] = {
    [HW_AXI_AR] = {"ARVALID", "ARREADY"}, [HW_AXI_R] = {"RVALID", "RREADY"},
    [HW_AXI_AW] = {"AWVALID", "AWREADY"}, [HW_AXI_W] = {"WVALID", "WREADY"},
    [HW_AXI_B] = {"BVALID", "BREADY"},
};

// ---- Pins ----

typedef struct {
    AxiPinFinder find;
    void *arg;
} Finder;

static uint8_t *wire(const Finder *finder, const char *signal, bool is_output)
{
    const HwPin *pin = finder->find(finder->arg, signal, 1, is_output);
    return pin ? pin->value : NULL;
}

static AxiOffer bind_offer(const Finder *finder, HwAxiChannel channel, const unsigned *bits)
{
    AxiOffer offer = {.valid = wire(finder, HANDSHAKES[channel][0], true)};
    offer.ready = wire(finder, HANDSHAKES[channel][1], false);
    for (unsigned i = 0; i < AXI_MAX_PAYLOAD && PAYLOADS[channel][i]; i++)
        offer.payload[i] = finder->find(finder->arg, PAYLOADS[channel][i], bits[i], true);
    return offer;
}

static AxiAnswer bind_answer(const Finder *finder, HwAxiChannel channel)
{
    AxiAnswer answer = {.valid = wire(finder, HANDSHAKES[channel][0], false)};
    answer.ready = wire(finder, HANDSHAKES[channel][1], true);
    return answer;
}

bool hw_axi_master_bind(AxiMaster *axi, HwLink *link, AxiPinFinder find, void *arg)
{
    static const unsigned address_bits[] = {64, 8, 3, 2};
    const Finder finder = {find, arg};
    unsigned bytes = link->word_bytes;
    axi->link = link;
    axi->ar = bind_offer(&finder, HW_AXI_AR, address_bits);
    axi->aw = bind_offer(&finder, HW_AXI_AW, address_bits);
    axi->w = bind_offer(&finder, HW_AXI_W, (const unsigned[]){8 * bytes, bytes, 1, 0});
    axi->r = bind_answer(&finder, HW_AXI_R);
    axi->b = bind_answer(&finder, HW_AXI_B);
    axi->rdata = find(arg, "RDATA", 8 * bytes, false);
    axi->rlast = wire(&finder, "RLAST", false);
    axi->addresses = hw_log_new(link->obj.sim, sizeof(Address));
    axi->words = hw_log_new(link->obj.sim, sizeof(Word) + bytes);
    link->on_answer = NULL; // the pins ask for each answer in its cycle
    return !sim_failed(link->obj.sim);
}

// ---- Driving ----

void hw_axi_master_reset(AxiMaster *axi)
{
    axi->ar.offered = axi->aw.offered = axi->w.offered = false;
    axi->r.is_known = axi->b.is_known = false;
    *axi->r.valid = *axi->b.valid = 0;
    hw_log_clear(&axi->addresses);
    hw_log_clear(&axi->words);
    axi->checked_words = 0;
}

static void drive_offer(const AxiMaster *axi, const AxiOffer *offer, HwAxiChannel channel,
                        uint64_t cycle)
{
    *offer->ready = offer->offered ? offer->opens <= cycle : !hw_link_stall(axi->link, channel);
}

void hw_axi_master_drive(AxiMaster *axi, uint64_t cycle)
{
    drive_offer(axi, &axi->ar, HW_AXI_AR, cycle);
    drive_offer(axi, &axi->aw, HW_AXI_AW, cycle);
    drive_offer(axi, &axi->w, HW_AXI_W, cycle);
    if (!axi->r.is_known)
        axi->r.is_known = hw_link_next_word(axi->link, &axi->r.response, axi->word);
    if (!axi->b.is_known)
        axi->b.is_known = hw_link_next_written(axi->link, &axi->b.response);
    *axi->r.valid = axi->r.is_known && axi->r.response.cycle <= cycle;
    *axi->b.valid = axi->b.is_known && axi->b.response.cycle <= cycle;
    if (*axi->r.valid) {
        memcpy(axi->rdata->value, axi->word, axi->link->word_bytes);
        *axi->rlast = axi->r.response.last;
    } else if (axi->junk) {
        hw_pin_write_junk(axi->rdata, axi->junk);
        *axi->rlast = sim_random_next(axi->junk) & 1;
    }
}

// ---- Sampling ----

#define BREACH(axi, ...) \
    ((axi)->fault = (axi)->fault ? (axi)->fault : sim_format((axi)->link->obj.sim, __VA_ARGS__))

// Whether the transfer happens at this edge.
static bool sample_offer(AxiMaster *axi, AxiOffer *offer, HwAxiChannel channel, uint64_t cycle)
{
    const char *const *names = HANDSHAKES[channel];
    if (!*offer->valid) {
        if (offer->offered)
            BREACH(axi, "%s was withdrawn before %s", names[0], names[1]);
        return false;
    }
    for (unsigned i = 0; i < AXI_MAX_PAYLOAD && offer->payload[i]; i++) {
        size_t size = hw_pin_bytes(offer->payload[i]);
        if (offer->offered && memcmp(offer->held[i], offer->payload[i]->value, size) != 0)
            BREACH(axi, "%s changed while %s waited for %s", PAYLOADS[channel][i], names[0],
                   names[1]);
        else if (!*offer->ready)
            memcpy(offer->held[i], offer->payload[i]->value, size);
    }
    if (!offer->offered)
        offer->opens = hw_link_grant(axi->link, channel, cycle);
    offer->offered = !*offer->ready;
    return *offer->ready;
}

static Address sample_address(AxiMaster *axi, const AxiOffer *offer, HwAxiChannel channel)
{
    const char *const *names = PAYLOADS[channel];
    uint64_t bytes = axi->link->word_bytes;
    Address burst = {hw_pin_get(offer->payload[AXI_ADDR]), 1 + hw_pin_get(offer->payload[AXI_LEN])};
    if (hw_pin_get(offer->payload[AXI_BURST]) != BURST_INCR)
        BREACH(axi, "%s is not INCR", names[AXI_BURST]);
    else if (1U << hw_pin_get(offer->payload[AXI_SIZE]) != bytes)
        BREACH(axi, "%s is not the width of the bus", names[AXI_SIZE]);
    else if (burst.address % bytes)
        BREACH(axi, "%s is 0x%" PRIx64 ", which is not aligned", names[AXI_ADDR], burst.address);
    else if (burst.address % BOUNDARY + burst.words * bytes > BOUNDARY)
        BREACH(axi, "a burst of %u words at 0x%" PRIx64 " crosses a 4 KiB boundary", burst.words,
               burst.address);
    return burst;
}

static void keep_word(AxiMaster *axi, uint64_t cycle)
{
    LogEntry *entry = hw_log_add(&axi->words, cycle);
    if (!entry)
        return;
    Word *word = (Word *)entry->value;
    word->strobes = hw_pin_get(axi->w.payload[AXI_STRB]);
    memcpy(word->data, axi->w.payload[AXI_DATA]->value, axi->link->word_bytes);
    entry->last = hw_pin_get(axi->w.payload[AXI_LAST]);
}

static void send_write(AxiMaster *axi, uint64_t cycle, Address burst)
{
    size_t bytes = axi->link->word_bytes;
    unsigned char data[BOUNDARY];
    uint64_t strobes[AXI_MAX_BURST_WORDS];
    for (unsigned i = 0; i < burst.words; i++) {
        const Word *word = (const Word *)hw_log_take(&axi->words)->value;
        memcpy(data + i * bytes, word->data, bytes);
        strobes[i] = word->strobes;
        if (axi->on_word && word->strobes)
            axi->on_word(axi->owner, true, burst.address + i * bytes, word->data, word->strobes);
    }
    hw_link_write(axi->link, cycle, burst.address, burst.words, data, strobes);
}

// Words may come before their address.
static void match_write(AxiMaster *axi, uint64_t cycle)
{
    const Log *words = &axi->words;
    if (hw_log_is_empty(&axi->addresses))
        return;
    Address burst = *(const Address *)hw_log_entry(&axi->addresses, axi->addresses.removed)->value;
    while (axi->checked_words < burst.words && words->removed + axi->checked_words < words->added) {
        bool last = hw_log_entry(words, words->removed + axi->checked_words++)->last;
        if (last != (axi->checked_words == burst.words))
            BREACH(axi, "WLAST is %d on word %" PRIu64 " of a burst of %u", last,
                   axi->checked_words, burst.words);
    }
    if (axi->checked_words < burst.words || axi->fault)
        return;
    axi->checked_words = 0;
    hw_log_take(&axi->addresses);
    send_write(axi, cycle, burst);
}

bool hw_axi_master_sample(AxiMaster *axi, uint64_t cycle)
{
    bool is_busy = hw_axi_master_is_busy(axi);
    if (!is_busy && !(axi->ar.offered | axi->aw.offered | axi->w.offered))
        return false;
    if (sample_offer(axi, &axi->ar, HW_AXI_AR, cycle)) {
        Address burst = sample_address(axi, &axi->ar, HW_AXI_AR);
        if (!axi->fault)
            hw_link_read(axi->link, cycle, burst.address, burst.words);
    }
    if (sample_offer(axi, &axi->aw, HW_AXI_AW, cycle)) {
        LogEntry *entry = hw_log_add(&axi->addresses, cycle);
        if (entry)
            *(Address *)entry->value = sample_address(axi, &axi->aw, HW_AXI_AW);
    }
    if (sample_offer(axi, &axi->w, HW_AXI_W, cycle))
        keep_word(axi, cycle);
    match_write(axi, cycle);
    if (*axi->r.valid && *axi->r.ready) {
        axi->r.is_known = false;
        if (axi->on_word)
            axi->on_word(axi->owner, false, axi->r.response.address, axi->word, UINT64_MAX);
    }
    if (*axi->b.valid && *axi->b.ready)
        axi->b.is_known = false;
    return true;
}
