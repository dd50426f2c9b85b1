#include "internal.h"

#include "commitment.h"
#include "expand.h"
#include "hint.h"
#include "layout.h"
#include "ntt.h"
#include "rejection.h"
#include "seeds.h"
#include "signature.h"

typedef struct {
    /* For all attempts; the polynomials are in the NTT domain. */
    mldsa_poly s1[MLDSA_L], s2[MLDSA_K], t0[MLDSA_K];
    uint8_t mask_seed[MLDSA_WIDE_SEED_BYTES];

    /* For one attempt. */
    mldsa_mask y;
    mldsa_poly z[MLDSA_L];   /* NTT(y), then y + c*s1 */
    mldsa_poly low[MLDSA_K]; /* w0, then w0 - c*s2 */
    mldsa_high_bits w1[MLDSA_K];
    mldsa_hint hints[MLDSA_K];
    mldsa_poly c, product;
    mldsa_commitment commitment;
    uint8_t commitment_hash[MLDSA_COMMITMENT_BYTES];
} signer;

static void load_key(signer *s, const uint8_t *sk) {
#pragma GCC unroll 1
    for (unsigned i = 0; i < MLDSA_L; i++) {
        mldsa_unpack_s(&s->s1[i], sk + MLDSA_SK_S + i * MLDSA_S_BYTES);
        mldsa_ntt(&s->s1[i]);
    }
#pragma GCC unroll 1
    for (unsigned i = 0; i < MLDSA_K; i++) {
        mldsa_unpack_s(&s->s2[i], sk + MLDSA_SK_S + (MLDSA_L + i) * MLDSA_S_BYTES);
        mldsa_ntt(&s->s2[i]);
        mldsa_unpack_t0(&s->t0[i], sk + MLDSA_SK_T0 + i * MLDSA_T0_BYTES);
        mldsa_ntt(&s->t0[i]);
    }
}

static void derive_mask_seed(signer *s, const uint8_t *sk, const uint8_t *rnd, const uint8_t *mu) {
    sponge_state sponge;
    mldsa_derive_mask_seed(s->mask_seed, &sponge, sk, rnd, mu);
}

/* Draws y, splits w = A*y into w1 and w0, and derives the challenge. */
static void commit(signer *s, const mldsa_poly *matrix, const uint8_t *mu, unsigned kappa) {
    mldsa_expand_mask(&s->y, s->mask_seed, kappa);
#pragma GCC unroll 1
    for (unsigned i = 0; i < MLDSA_L; i++) {
        mldsa_unpack_z(&s->z[i], s->y.packed[i]);
        mldsa_ntt(&s->z[i]);
    }
    mldsa_commitment_start(&s->commitment, mu);
#pragma GCC unroll 1
    for (unsigned i = 0; i < MLDSA_K; i++) {
        mldsa_dot(&s->low[i], &matrix[i * MLDSA_L], s->z);
        mldsa_intt(&s->low[i]);
        mldsa_decompose(&s->w1[i], &s->low[i]);
        mldsa_commitment_add_row(&s->commitment, &s->w1[i]);
    }
    mldsa_commitment_finish(&s->commitment, s->commitment_hash);
    mldsa_expand_challenge(&s->c, s->commitment_hash);
    mldsa_ntt(&s->c);
}

/* The product is at most tau * 2^12 < q/8 in magnitude, so it comes out centred (see ntt.h). */
static const mldsa_poly *times_challenge(signer *s, const mldsa_poly *secret) {
    mldsa_multiply(&s->product, &s->c, secret);
    mldsa_intt(&s->product);
    return &s->product;
}

/* Computes z and the hints, and says whether they may be released. The checks that fail most often
 * come first. */
static bool respond(signer *s) {
    /* As |c*s2| <= beta, w0 - c*s2 passes exactly when LowBits(w - c*s2) does, and then equals it.
     */
#pragma GCC unroll 1
    for (unsigned i = 0; i < MLDSA_K; i++) {
        const mldsa_poly *cs2 = times_challenge(s, &s->s2[i]);
        if (!mldsa_subtract_within(&s->low[i], cs2, MLDSA_GAMMA2 - MLDSA_BETA)) {
            return false;
        }
    }
#pragma GCC unroll 1
    for (unsigned i = 0; i < MLDSA_L; i++) {
        const mldsa_poly *cs1 = times_challenge(s, &s->s1[i]);
        mldsa_unpack_z(&s->z[i], s->y.packed[i]);
        if (!mldsa_add_within(&s->z[i], cs1, MLDSA_GAMMA1 - MLDSA_BETA)) {
            return false;
        }
    }
    unsigned marks = 0;
#pragma GCC unroll 1
    for (unsigned i = 0; i < MLDSA_K; i++) {
        const mldsa_poly *ct0 = times_challenge(s, &s->t0[i]);
        if (MLDSA_CT0_CAN_FAIL && !mldsa_norm_below(ct0, MLDSA_GAMMA2)) {
            return false;
        }
        marks += mldsa_make_hint(&s->hints[i], &s->w1[i], &s->low[i], ct0);
    }
    return marks <= MLDSA_OMEGA;
}

bool mldsa_sign(uint8_t signature[MLDSA_SIGNATURE_BYTES], const uint8_t mu[MLDSA_MU_BYTES],
                const uint8_t rnd[MLDSA_RND_BYTES], const uint8_t sk[MLDSA_SK_BYTES]) {
    mldsa_poly matrix[MLDSA_K * MLDSA_L];
    signer secret;
    mldsa_expand_matrix(matrix, sk, 0, MLDSA_K);
    load_key(&secret, sk);
    derive_mask_seed(&secret, sk, rnd, mu);

    bool accepted = false;
    for (unsigned kappa = 0; !accepted && kappa <= MLDSA_LAST_KAPPA; kappa += MLDSA_L) {
        commit(&secret, matrix, mu, kappa);
        accepted = respond(&secret);
    }
    if (accepted) {
        mldsa_write_signature(signature, secret.commitment_hash, secret.z, secret.hints);
    }
    secret_wipe(&secret, sizeof secret);
    return accepted;
}
