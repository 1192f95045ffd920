/*
 * The scan, for vectors of any width. The file that includes this one defines the types ints and partial_sums, four
 * operations on them, ROWS_AT_ONCE, the BLOCK_QUADS that a partial sum can hold, and the name SCAN.
 *
 * It multiplies a strip of columns by a few rows at a time, in registers, and compares the entries with their limits
 * there. So the product is never stored.
 */

enum {
  LANES = sizeof(ints) / sizeof(int32_t),
  STRIP_VECTORS = 2,
  STRIP_COLUMNS = STRIP_VECTORS * LANES,
};

#define INLINE static inline __attribute__((always_inline))
#define EACH_VECTOR(v) for (int v = 0; v < STRIP_VECTORS; v++)

/* A row of the strip's product that has hits. */
struct marked_row {
  ints entries[STRIP_VECTORS];
  uint32_t row;
  uint32_t hit_bits;
};

struct strip {
  /* Each lane has one column. Those past the last column are zero. */
  ints quads[MAX_QUADS][STRIP_VECTORS];
  /* Where each block's sums start, so that LEFT_ZERO cancels. */
  partial_sums starts[MAX_QUADS / BLOCK_QUADS][STRIP_VECTORS];
  ints limits[2][STRIP_VECTORS];
  struct marked_row marked[MAX_ROWS + 1];
};

/* What has been found in a strip so far. */
struct findings {
  ints sums;
  struct marked_row *next_marked;
};

INLINE ints broadcast(int32_t value) { return (ints){0} + value; }

static void pack(const struct scan *scan, long first_column, struct strip *strip) {
  for (long lane = 0; lane < STRIP_COLUMNS; lane++) {
    long column = first_column + lane;
    for (long quad = 0; quad < scan->quads; quad++) {
      strip->quads[quad][lane / LANES][lane % LANES] =
          column < scan->columns ? (int32_t)scan->right[column * scan->quads + quad] : 0;
    }
    for (int side = 0; side < 2; side++) {
      strip->limits[side][lane / LANES][lane % LANES] = scan->limits[side].columns[column];
    }
  }
  ints zeros = broadcast((int32_t)(LEFT_ZERO * 0x01010101U));
  for (long quad = 0; quad < scan->quads; quad++) {
    EACH_VECTOR (v) {
      partial_sums *start = &strip->starts[quad / BLOCK_QUADS][v];
      partial_sums none = {0};
      *start = (quad % BLOCK_QUADS == 0 ? none : *start) - add_products(none, zeros, strip->quads[quad][v]);
    }
  }
}

/* The number of rows is a constant where this is inlined, so that the loops over them unroll. */
INLINE void multiply(const int rows, const uint32_t *left, long quads, const struct strip *strip,
                     ints product[][STRIP_VECTORS]) {
  long quad = 0;
  for (long block = 0; block == 0 || quad < quads; block++) {
    partial_sums sums[ROWS_AT_ONCE][STRIP_VECTORS];
    for (int row = 0; row < rows; row++) {
      EACH_VECTOR (v) {
        sums[row][v] = strip->starts[block][v];
      }
    }
#pragma GCC unroll 4
    for (long end = quad + BLOCK_QUADS < quads ? quad + BLOCK_QUADS : quads; quad < end; quad++) {
      for (int row = 0; row < rows; row++) {
        ints entries = broadcast((int32_t)left[row * quads + quad]);
        EACH_VECTOR (v) {
          sums[row][v] = add_products(sums[row][v], entries, strip->quads[quad][v]);
        }
      }
    }
    for (int row = 0; row < rows; row++) {
      EACH_VECTOR (v) {
        product[row][v] = block == 0 ? widen(sums[row][v]) : product[row][v] + widen(sums[row][v]);
      }
    }
  }
}

INLINE void scan_rows(const int rows, long first_row, const struct scan *restrict scan, const struct strip *strip,
                      struct findings *findings) {
  ints product[ROWS_AT_ONCE][STRIP_VECTORS];
  multiply(rows, scan->left + first_row * scan->quads, scan->quads, strip, product);
  for (int i = 0; i < rows; i++) {
    long row = first_row + i;
    /* Without a branch, since hits fall at random: a row that has none is overwritten by the next. */
    struct marked_row *marked = findings->next_marked;
    uint32_t hit_bits = 0;
    EACH_VECTOR (v) {
      ints limits =
          minimum(strip->limits[0][v] + scan->limits[0].rows[row], strip->limits[1][v] + scan->limits[1].rows[row]);
      hit_bits |= greater_bits(product[i][v], limits) << (v * LANES);
      findings->sums += product[i][v];
      marked->entries[v] = product[i][v];
    }
    marked->row = (uint32_t)row;
    marked->hit_bits = hit_bits;
    findings->next_marked += hit_bits != 0;
  }
}

/* Writes hits as Hits.java reads them. */
static void list_hits(struct scan *scan, long first_column, const struct marked_row *marked,
                      const struct marked_row *end) {
  uint32_t count = scan->hit_count;
  for (; marked < end; marked++) {
    for (uint32_t bits = marked->hit_bits; bits != 0; bits &= bits - 1) {
      int lane = __builtin_ctz(bits);
      if (first_column + lane < scan->columns) {
        uint64_t entry = (uint32_t)marked->entries[lane / LANES][lane % LANES];
        scan->hits[count++] = entry << 32 | marked->row << 16 | (uint64_t)(first_column + lane);
      }
    }
  }
  scan->hit_count = count;
}

void SCAN(struct scan *scan) {
  _Static_assert(sizeof(struct strip) + sizeof(ints) <= SCRATCH_BYTES, "An aligned strip fits in the scratch memory");
  struct strip *strip = (struct strip *)(((uintptr_t)scan->scratch + sizeof(ints) - 1) & -sizeof(ints));
  for (long column = 0; column < scan->columns; column += STRIP_COLUMNS) {
    pack(scan, column, strip);
    struct findings findings = {broadcast(0), strip->marked};
    long row = 0;
    for (; row + ROWS_AT_ONCE <= scan->rows; row += ROWS_AT_ONCE) {
      scan_rows(ROWS_AT_ONCE, row, scan, strip, &findings);
    }
    for (; row < scan->rows; row++) {
      scan_rows(1, row, scan, strip, &findings);
    }
    list_hits(scan, column, strip->marked, findings.next_marked);
    for (int lane = 0; lane < LANES; lane++) {
      scan->sum += (uint32_t)findings.sums[lane];
    }
  }
}
