// What lies outside soc.sv's pins: the clock, the memory and the UART.
#include "Vsoc.h"
#include "devices.h"
#include "monitor.h"

namespace {

constexpr Range RAM = {0x80000000, 0x80060000};
constexpr uint32_t NOP = 0x13; // so that the monitor sees a jump out of memory arrive
constexpr int RESET_CYCLES = 8;

uint32_t cells[(RAM.end - RAM.start) / 4];

// The monitor reports an access to nothing.
uint32_t serve(uint32_t address, unsigned write_mask, uint32_t data) {
    if (UART.holds(address)) {
        return uart_access(address, write_mask != 0, data);
    }
    return RAM.holds(address) ? ram_access(cells[(address - RAM.start) / 4], write_mask, data) : 0;
}

} // namespace

int main(int argc, char **argv) {
    Monitor monitor(argc, argv, RAM, UART, {});
    monitor.load_image(reinterpret_cast<uint8_t *>(cells));
    Vsoc soc;
    soc.reset = 1;
    for (int edge = 0; edge < 2 * RESET_CYCLES; edge++) {
        soc.clk = edge % 2;
        soc.eval();
    }
    soc.reset = 0;
    for (uint32_t fetched = 0, read = 0;; monitor.tick()) {
        soc.fetched = fetched;
        soc.data_read = read;
        soc.clk = 0;
        soc.eval();
        if (soc.retired) {
            monitor.see_sp(soc.sp);
            // With compressed instructions no jump can be misaligned, so none is shown as one.
            monitor.retire({soc.retired_pc, soc.retired_instruction, soc.retired_address});
        }
        if (soc.fetch_valid) {
            fetched = RAM.holds(soc.fetch_address) ? serve(soc.fetch_address, 0, 0) : NOP;
        }
        if (soc.data_valid) {
            read = serve(soc.data_address, soc.data_write_mask, soc.data_written);
        }
        soc.clk = 1;
        soc.eval();
    }
}
