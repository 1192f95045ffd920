/* The scan with AVX-512 VNNI, which multiplies a quad and adds it to a 32-bit sum in one instruction. */
#pragma GCC target("avx512f,avx512vnni")
#include "kernels.h"

#include <immintrin.h>

typedef int32_t ints __attribute__((vector_size(64)));
typedef ints partial_sums;

/* Sixteen sums at once hide the instruction's latency. */
enum { ROWS_AT_ONCE = 8, BLOCK_QUADS = MAX_QUADS };

static inline partial_sums add_products(partial_sums sums, ints left, ints right) {
  return (ints)_mm512_dpbusd_epi32((__m512i)sums, (__m512i)left, (__m512i)right);
}

static inline ints widen(partial_sums sums) { return sums; }

static inline ints minimum(ints a, ints b) { return (ints)_mm512_min_epi32((__m512i)a, (__m512i)b); }

static inline uint32_t greater_bits(ints a, ints b) { return _mm512_cmpgt_epi32_mask((__m512i)a, (__m512i)b); }

#define SCAN scan_vnni
#include "int8_scan.h"
