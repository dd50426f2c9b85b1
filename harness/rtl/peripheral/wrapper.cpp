// Makes a Verilated peripheral a shared library. Verilator's run-time is the simulator's.
#include "Vperipheral.h"
#include "Vperipheral__Syms.h"
#include "pins.h"

#include <cstdio>
#include <cstdlib>

static Vperipheral &instance() {
    static Vperipheral &device = *new Vperipheral("peripheral");
    return device;
}

std::string_view pqrv_state() {
    const auto *state = instance().rootp->vlSymsp;
    return {reinterpret_cast<const char *>(state), sizeof *state};
}

void pqrv_settle(Pins &pins) {
    Vperipheral &device = instance();
    device.clk = pins.clk;
    device.reset = pins.reset;
    device.bus_valid = pins.bus_valid;
    device.bus_write = pins.bus_write;
    device.bus_address = pins.bus_address;
    device.bus_mask = pins.bus_mask;
    device.bus_wdata = pins.bus_wdata;
#ifdef PQRV_DMA
    device.dma_ready = pins.dma_ready;
    device.dma_rvalid = pins.dma_rvalid;
    device.dma_rdata = pins.dma_rdata;
#endif
    device.eval();
    pins.busy = device.busy;
    pins.bus_rdata = device.bus_rdata;
#ifdef PQRV_DMA
    pins.dma_valid = device.dma_valid;
    pins.dma_write = device.dma_write;
    pins.dma_address = device.dma_address;
    pins.dma_wdata = device.dma_wdata;
#endif
    if (device.contextp()->gotFinish()) {
        std::puts("the peripheral ran $finish");
        std::exit(EXIT_FAILURE);
    }
}
