/*
 * The sums of VectorSums.java, for float32 rows, with the same bits: a register's four lanes are its four partial sums,
 * and no multiplication is fused with an addition.
 */
#pragma GCC target("avx2")
#include "kernels.h"

#include <immintrin.h>

enum { LANES = 4, LINE_FLOATS = 16, PREFETCH_ROWS = 4 };

static inline __m256d add_terms(__m256d sums, __m128 a, __m128 b, int differences) {
  __m256d x = _mm256_cvtps_pd(a);
  __m256d y = _mm256_cvtps_pd(b);
  return sums + (differences ? (x - y) * (x - y) : x * y);
}

/* Meanwhile it fetches the row `later`, since rows are met in no order and the memory is slower than the sum. */
static inline double sum(const float *a, const float *b, const float *later, long dimension, int differences) {
  __m256d sums = _mm256_setzero_pd();
  long i = 0;
  for (; i + LINE_FLOATS <= dimension; i += LINE_FLOATS) {
    __builtin_prefetch(later + i);
    for (long j = i; j < i + LINE_FLOATS; j += LANES) {
      sums = add_terms(sums, _mm_loadu_ps(a + j), _mm_loadu_ps(b + j), differences);
    }
  }
  __builtin_prefetch(later + dimension - 1);
  for (; i < dimension; i += LANES) {
    __m128i present = _mm_cmpgt_epi32(_mm_set1_epi32((int)(dimension - i)), _mm_setr_epi32(0, 1, 2, 3));
    sums = add_terms(sums, _mm_maskload_ps(a + i, present), _mm_maskload_ps(b + i, present), differences);
  }
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

void sum_rows(enum terms terms, const float *vector, const float *table, long dimension, const int32_t *rows,
              long count, double *sums) {
  for (long i = 0; i < count; i++) {
    const float *row = table + rows[i] * dimension;
    const float *later = table + rows[i + PREFETCH_ROWS < count ? i + PREFETCH_ROWS : count - 1] * dimension;
    sums[i] = terms == SQUARED_DIFFERENCES ? sum(vector, row, later, dimension, 1)
                                           : sum(terms == SQUARES ? row : vector, row, later, dimension, 0);
  }
}
