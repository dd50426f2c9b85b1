/* The frames' checksum by table. Bit by bit, it would take most of an RTL simulation's time. */
#include "frame.h"

/* What each bit of a byte contributes. The CRC is linear. */
#define BIT7 FRAME_CRC_POLYNOMIAL
#define BIT6 0x76dc4190u
#define BIT5 0x3b6e20c8u
#define BIT4 0x1db71064u
#define BIT3 0x0edb8832u
#define BIT2 0x076dc419u
#define BIT1 0xee0e612cu
#define BIT0 0x77073096u

#define TWO(x) (x), (x) ^ BIT0
#define EIGHT(x) TWO(x), TWO((x) ^ BIT1), TWO((x) ^ BIT2), TWO((x) ^ BIT2 ^ BIT1)
#define THIRTY_TWO(x) EIGHT(x), EIGHT((x) ^ BIT3), EIGHT((x) ^ BIT4), EIGHT((x) ^ BIT4 ^ BIT3)
#define HALF(x)                                                                                    \
    THIRTY_TWO(x), THIRTY_TWO((x) ^ BIT5), THIRTY_TWO((x) ^ BIT6), THIRTY_TWO((x) ^ BIT6 ^ BIT5)

static const uint32_t table[256] = {HALF(0), HALF(BIT7)};

uint32_t frame_crc(uint32_t crc, const void *data, size_t length) {
    const uint8_t *bytes = data;
    crc = ~crc;
#pragma GCC unroll 4
    for (size_t i = 0; i < length; i++) {
        crc = crc >> 8 ^ table[(crc ^ bytes[i]) & 0xff];
    }
    return ~crc;
}
