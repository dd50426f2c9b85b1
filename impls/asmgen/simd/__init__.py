"""Code for the SIMD processor of Ye et al. docs/simd.md describes its instructions."""
