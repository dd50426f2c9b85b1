#include "socket.h"

#include <dlfcn.h>

namespace {

constexpr int RESET_CYCLES = 8;
constexpr uint64_t FIRST_LOOK = 16;
constexpr uint32_t OFFSET_MASK = 0xffff;
constexpr unsigned WHOLE_WORD = 0xf;

} // namespace

Socket::Socket(Monitor &monitor, DmaPort &ram) : monitor(monitor), ram(ram) {
    void *library = dlopen(monitor.peripheral(), RTLD_NOW);
    settle = library ? reinterpret_cast<decltype(settle)>(dlsym(library, "pqrv_settle")) : nullptr;
    state = library ? reinterpret_cast<decltype(state)>(dlsym(library, "pqrv_state")) : nullptr;
    if (!settle || !state) {
        give_up("cannot load the peripheral", dlerror());
    }
    pins.reset = true;
    for (int i = 0; i < RESET_CYCLES; i++) {
        settle(pins);
        edge();
    }
    pins.reset = false;
}

// While nothing uses the bus or the DMA, the inputs stay the same. If such a cycle leaves the whole
// state as it was, so will all that follow, and they are skipped. A look compares every memory, so
// looks get ever rarer.
uint32_t Socket::cycle(const Access &access) {
    if (access.enable || pins.dma_valid || pins.dma_rvalid || pins.busy) {
        quiet_cycles = 0;
        at_rest = false;
    }
    if (at_rest) {
        return pins.bus_rdata;
    }
    bool looks = ++quiet_cycles >= FIRST_LOOK && (quiet_cycles & (quiet_cycles - 1)) == 0;
    if (looks) {
        earlier_state = state();
    }
    uint32_t answer = simulate(access);
    at_rest = looks && earlier_state == state();
    return answer;
}

uint32_t Socket::simulate(const Access &access) {
    pins.bus_valid = access.enable;
    pins.bus_mask = access.enable ? access.write_mask : 0;
    pins.bus_write = pins.bus_mask != 0;
    pins.bus_address = access.enable ? access.address & OFFSET_MASK : 0;
    pins.bus_wdata = pins.bus_write ? access.data : 0;
    pins.dma_ready = pins.dma_valid && ram.idle(pins.dma_address);
    settle(pins);
    if (pins.dma_ready != (pins.dma_valid && ram.idle(pins.dma_address))) {
        pins.dma_ready = !pins.dma_ready; // the new inputs have changed the request
        settle(pins);
    }

    const Pins before = pins;
    monitor.watch_peripheral(before.busy, before.dma_valid);
    bool transfers = before.dma_valid && before.dma_ready;
    uint32_t word = 0;
    if (transfers) {
        if (!ram.idle(before.dma_address)) {
            give_up("the peripheral broke a rule", "dma_address must not depend on dma_ready");
        }
        monitor.check_dma(before.dma_address, before.dma_write);
        unsigned mask = before.dma_write ? WHOLE_WORD : 0;
        word = ram.transfer({true, before.dma_address, mask, before.dma_wdata});
    }
    edge();
    pins.dma_rvalid = transfers && !before.dma_write;
    pins.dma_rdata = pins.dma_rvalid ? word : 0;
    return before.bus_rdata;
}

void Socket::edge() {
    pins.clk = true;
    settle(pins);
    pins.clk = false;
}
