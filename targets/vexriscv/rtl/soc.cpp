// What lies outside Soc.scala's pins: the clock, the RAMs' cells, the UART's registers and the
// peripheral.
#include "VSoc.h"
#include "devices.h"
#include "monitor.h"
#include "socket.h"

#include <optional>

namespace {

constexpr Range RAM = {0x80000000, 0x80060000};
constexpr uint32_t BLOCK_A_BYTES = 256 << 10, BLOCK_B_BYTES = 128 << 10;
constexpr Range SOCKET = {0xe0000000, 0xe0010000};
constexpr uint32_t APB_BASE = 0xf0000000;
constexpr int RESET_CYCLES = 8;

uint32_t cells[(BLOCK_A_BYTES + BLOCK_B_BYTES) / 4];

uint32_t access(uint32_t *block, uint32_t bytes, uint32_t address, unsigned mask, uint32_t data) {
    return ram_access(block[address % bytes / 4], mask, data);
}

// Each block has one port, and DMA gets it only when the CPU does not want it.
class SpareCycles : public DmaPort {
  public:
    explicit SpareCycles(const VSoc &soc) : soc(soc) {}

    bool idle(uint32_t address) const override {
        return !(address - RAM.start < BLOCK_A_BYTES ? soc.ramA_enable : soc.ramB_enable);
    }

    uint32_t transfer(const Access &dma) override {
        return access(cells, sizeof cells, dma.address - RAM.start, dma.write_mask, dma.data);
    }

  private:
    const VSoc &soc;
};

} // namespace

int main(int argc, char **argv) {
    Monitor monitor(argc, argv, RAM, UART, SOCKET);
    monitor.load_image(reinterpret_cast<uint8_t *>(cells));
    VSoc soc;
    soc.apb_PREADY = 1;
    soc.reset = 1;
    for (int edge = 0; edge < 2 * RESET_CYCLES; edge++) {
        soc.clk = edge % 2;
        soc.eval();
    }
    soc.reset = 0;
    SpareCycles spare(soc);
    std::optional<Socket> socket;
    if (monitor.peripheral()) {
        socket.emplace(monitor, spare);
    }
    for (uint32_t read_a = 0, read_b = 0;; monitor.tick()) {
        soc.ramA_readData = read_a;
        soc.ramB_readData = read_b;
        soc.clk = 0;
        soc.eval();
        if (soc.retired_valid) {
            monitor.retire({soc.retired_payload_pc, soc.retired_payload_instruction,
                            soc.retired_payload_address, soc.retired_payload_jumps != 0,
                            soc.retired_payload_writes != 0, soc.retired_payload_result});
        }
        if (soc.ramA_enable) {
            read_a = access(cells, BLOCK_A_BYTES, soc.ramA_address, soc.ramA_writeMask,
                            soc.ramA_writeData);
        }
        if (soc.ramB_enable) {
            read_b = access(cells + BLOCK_A_BYTES / 4, BLOCK_B_BYTES, soc.ramB_address,
                            soc.ramB_writeMask, soc.ramB_writeData);
        }
        if (socket) {
            soc.socket_readData = socket->cycle({soc.socket_enable != 0, soc.socket_address,
                                                 soc.socket_writeMask, soc.socket_writeData});
        }
        if (soc.apb_PSEL && !soc.apb_PENABLE) {
            // In the set-up phase, so that the data is there for the access phase.
            soc.apb_PRDATA = uart_access(APB_BASE + soc.apb_PADDR, soc.apb_PWRITE, soc.apb_PWDATA);
        }
        soc.clk = 1;
        soc.eval();
    }
}
