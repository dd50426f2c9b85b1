// The place of one peripheral in a SoC. It knows no SoC and no peripheral.
#ifndef PQRV_SOCKET_H
#define PQRV_SOCKET_H

#include "monitor.h"
#include "pins.h"

#include <string>

// One cycle's command to a synchronous RAM, or to a peripheral, which is timed as one.
struct Access {
    bool enable;
    uint32_t address;
    unsigned write_mask; // 0 for a read
    uint32_t data;
};

// The RAM, as DMA sees it.
class DmaPort {
  public:
    // Whether the CPU leaves the RAM that holds this address alone in this cycle.
    virtual bool idle(uint32_t address) const = 0;
    // Returns the word that was there.
    virtual uint32_t transfer(const Access &access) = 0;
};

class Socket {
  public:
    // Loads the monitor's peripheral, and resets it.
    Socket(Monitor &monitor, DmaPort &ram);

    // One clock cycle, in which the CPU makes `access`. Returns the answer to the one before.
    uint32_t cycle(const Access &access);

  private:
    uint32_t simulate(const Access &access);
    void edge();

    Monitor &monitor;
    DmaPort &ram;
    decltype(&pqrv_settle) settle;
    decltype(&pqrv_state) state;
    Pins pins = {};
    uint64_t quiet_cycles = 0;
    bool at_rest = false;
    std::string earlier_state;
};

#endif
