#include "bit_fields.h"
#include "pqrv_instructions.h"
#include "sampler.h"

FORCE_INLINE void sample(mlkem_poly *a, const word_32 *words, unsigned eta) {
    for (int16_t *out = a->c; out != a->c + MLKEM_N; out += 16, words += eta) {
#pragma GCC unroll 16
        for (unsigned i = 0; i < 16; i++) {
            const unsigned at = 2 * eta * i % 32;
            const uint32_t bits =
                at + 2 * eta > 32 ? bit_field_at(words, 2 * eta, i) : words[2 * eta * i / 32] >> at;
            long value;
            PQRV_R(cbd, value, bits, (long)eta);
            out[i] = (int16_t)value;
        }
    }
}

void mlkem_sample_cbd2(mlkem_poly *a, const uint8_t bytes[64 * 2]) {
    sample(a, (const void *)bytes, 2);
}

void mlkem_sample_cbd3(mlkem_poly *a, const uint8_t bytes[64 * 3]) {
    sample(a, (const void *)bytes, 3);
}
