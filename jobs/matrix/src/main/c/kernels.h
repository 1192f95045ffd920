/* Int8Kernel.java and RowSums.java say what these routines do, and what their operands must obey. */
#ifndef EVENKEEL_KERNELS_H
#define EVENKEEL_KERNELS_H

#include <stdint.h>

/* As in Int8Kernel.java and HitLimits.java. A quad is four neighbouring entries of a vector, a byte each. */
enum { MAX_ROWS = 512, MAX_COLUMNS = 256, MAX_QUADS = 1024, LEFT_ZERO = 128 };

/* As in Hits.java. */
enum { SCRATCH_BYTES = 1 << 18 };

struct limits {
  int32_t rows[MAX_ROWS];
  int32_t columns[MAX_COLUMNS];
};

struct scan {
  const uint32_t *left;
  const uint32_t *right;
  long rows;
  long columns;
  long quads;
  struct limits limits[2];
  void *scratch;

  uint64_t *hits;
  uint32_t hit_count;
  uint32_t sum;
};

void scan_avx2(struct scan *scan);
void scan_vnni(struct scan *scan);

/* As in RowSums.java and NativeSearchKernel.java. */
enum { MAX_BATCH = 64 };
enum terms { PRODUCTS, SQUARED_DIFFERENCES, SQUARES };

void sum_rows(enum terms terms, const float *vector, const float *table, long dimension, const int32_t *rows,
              long count, double *sums);

#endif
