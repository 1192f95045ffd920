/*
 * The scan with AVX2. It keeps partial sums in 16 bits, which takes half the multiplications that sums in 32 bits
 * would. They may wrap around on the way, since only a whole block's sum is read, and Int8Kernel.java makes sure that
 * it fits.
 */
#pragma GCC target("avx2")
#include "kernels.h"

#include <immintrin.h>

typedef int32_t ints __attribute__((vector_size(32)));
typedef uint16_t partial_sums __attribute__((vector_size(32)));

/* With six rows, GCC runs out of registers. The block is that of Int8Kernel.java. */
enum { ROWS_AT_ONCE = 4, BLOCK_QUADS = 16 };

static inline partial_sums add_products(partial_sums sums, ints left, ints right) {
  return sums + (partial_sums)_mm256_maddubs_epi16((__m256i)left, (__m256i)right);
}

static inline ints widen(partial_sums sums) { return (ints)_mm256_madd_epi16((__m256i)sums, _mm256_set1_epi16(1)); }

static inline ints minimum(ints a, ints b) { return (ints)_mm256_min_epi32((__m256i)a, (__m256i)b); }

static inline uint32_t greater_bits(ints a, ints b) { return (uint32_t)_mm256_movemask_ps((__m256)(a > b)); }

#define SCAN scan_avx2
#include "int8_scan.h"
