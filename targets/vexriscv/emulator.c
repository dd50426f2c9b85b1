#include "emulator.h"

#define ZICSR(instruction) ".option push\n.option arch, +zicsr\n" instruction "\n.option pop"
#define WRITE_CSR(name, value) __asm__ volatile(ZICSR("csrw " #name ", %0") : : "r"(value))

/* A 16550. */
#define UART(offset) (*(volatile uint8_t *)(0x10000000 + (offset)))
#define UART_DATA UART(0)
#define UART_INTERRUPTS UART(1)
#define UART_FIFO UART(2)
#define UART_LINE UART(3)
#define UART_STATUS UART(5)
enum { ON_RECEIVING = 0x01, FIFO_OF_14 = 0xc1, EIGHT_BITS = 0x03, DATA_IS_DIVISOR = 0x80 };
enum { RECEIVED = 0x01, CAN_SEND = 0x20 };

#define PLIC(offset) (*(volatile uint32_t *)(0x0c000000 + (offset)))
#define PLIC_PRIORITY(source) PLIC(4 * (source))
#define PLIC_ENABLE PLIC(0x2000)
#define PLIC_CLAIM PLIC(0x200004)
enum { UART_SOURCE = 10, EXTERNAL_INTERRUPTS = 1 << 11 };

enum { PMP_READ_WRITE = 0x03, PMP_EXECUTE = 0x04, PMP_LOCKED_POWER_OF_TWO = 0x98 };

extern uint8_t pqrv_rom_start[], pqrv_rom_bytes[];

/* Only the emulator has a user mode. VexRiscv has no misa, and reads a CSR that it lacks as 0. */
bool emulator_present(void) {
    uint32_t misa;
    __asm__(ZICSR("csrr %0, misa") : "=r"(misa));
    return misa >> ('U' - 'A') & 1;
}

/* As on the RTL, a jump out of block A is a fault. The timing plugin watches loads and stores. */
static void confine_execution(void) {
    uint32_t anywhere = PMP_LOCKED_POWER_OF_TWO | PMP_READ_WRITE;
    WRITE_CSR(pmpaddr0, ((uintptr_t)pqrv_rom_start + (uintptr_t)pqrv_rom_bytes / 2 - 1) >> 2);
    WRITE_CSR(pmpaddr1, UINT32_MAX >> 3);
    WRITE_CSR(pmpcfg0, anywhere << 8 | anywhere | PMP_EXECUTE);
}

void emulator_init(void) {
    confine_execution();
    /* The last bytes of a request are announced after four bytes' time, so make that short. */
    UART_LINE = DATA_IS_DIVISOR;
    UART_DATA = 1;
    UART_LINE = EIGHT_BITS;
    UART_FIFO = FIFO_OF_14;
    /* The interrupt ends a sleep, but is never taken. */
    UART_INTERRUPTS = ON_RECEIVING;
    PLIC_PRIORITY(UART_SOURCE) = 1;
    PLIC_ENABLE = 1 << UART_SOURCE;
    WRITE_CSR(mie, EXTERNAL_INTERRUPTS);
}

static void sleep_until_data(void) {
    /* wfi, as data: VexRiscv lacks it, and so the check of an image's instructions refuses it. */
    __asm__ volatile(".word 0x10500073");
    PLIC_CLAIM = PLIC_CLAIM; /* claim the interrupt, and complete it */
}

/* Polling would take the host's processor from the thread that feeds the UART. */
uint8_t emulator_read(void) {
    while (!(UART_STATUS & RECEIVED)) {
        sleep_until_data();
    }
    return UART_DATA;
}

void emulator_write(uint8_t byte) {
    while (!(UART_STATUS & CAN_SEND)) {
    }
    UART_DATA = byte;
}
