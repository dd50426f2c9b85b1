/* The portable sampler, but for the noise. The contract is in sampler.h. */
#define MLKEM_SAMPLER_OWN_CBD
