// A RAM's cell and the UART, as every SoC's testbench has them.
#ifndef PQRV_DEVICES_H
#define PQRV_DEVICES_H

#include "monitor.h"

constexpr Range UART = {0xf0010000, 0xf0010008};

// One clock edge of an enabled RAM. Returns the word that it reads.
inline uint32_t ram_access(uint32_t &cell, unsigned mask, uint32_t data) {
    uint32_t old = cell;
    for (int byte = 0; mask >> byte; byte++) {
        cell ^= mask >> byte & 1 ? (old ^ data) & 0xffu << 8 * byte : 0;
    }
    return old;
}

// Whole bytes move at once: at 115200 baud a key would take longer to send than to make.
inline uint32_t uart_access(uint32_t address, bool write, uint32_t data) {
    constexpr uint32_t RECEIVED = 1 << 16, ALL_SLOTS_FREE = 16 << 16;
    if (address != UART.start) {
        return ALL_SLOTS_FREE;
    }
    if (write) {
        console_write(data);
        return 0;
    }
    return RECEIVED | console_read();
}

#endif
