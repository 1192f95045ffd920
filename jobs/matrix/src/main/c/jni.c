/* The native methods of NativeSearchKernel.java. */
#include "kernels.h"

#include <jni.h>

JNIEXPORT jboolean JNICALL Java_io_evenkeel_matrix_kernel_NativeSearchKernel_supports(JNIEnv *env, jclass owner,
                                                                                      jboolean vnni) {
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") &&
         (!vnni || (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vnni")));
}

static void copy_limits(JNIEnv *env, jintArray rows, jintArray columns, struct limits *limits) {
  (*env)->GetIntArrayRegion(env, rows, 0, MAX_ROWS, limits->rows);
  (*env)->GetIntArrayRegion(env, columns, 0, MAX_COLUMNS, limits->columns);
}

/* Returns the number of hits in the high half, and the sum of the product in the low half. */
JNIEXPORT jlong JNICALL Java_io_evenkeel_matrix_kernel_NativeSearchKernel_scan(
    JNIEnv *env, jclass owner, jboolean vnni, jobject left, jint rows, jobject right, jint columns, jint quads,
    jintArray row_limits, jintArray column_limits, jintArray other_row_limits, jintArray other_column_limits,
    jobject hits) {
  uint64_t *list = (*env)->GetDirectBufferAddress(env, hits);
  struct scan scan = {
      .left = (*env)->GetDirectBufferAddress(env, left),
      .right = (*env)->GetDirectBufferAddress(env, right),
      .rows = rows,
      .columns = columns,
      .quads = quads,
      .scratch = list + MAX_ROWS * MAX_COLUMNS,
      .hits = list,
  };
  copy_limits(env, row_limits, column_limits, &scan.limits[0]);
  copy_limits(env, other_row_limits, other_column_limits, &scan.limits[1]);
  (vnni ? scan_vnni : scan_avx2)(&scan);
  return (jlong)scan.hit_count << 32 | scan.sum;
}

JNIEXPORT void JNICALL Java_io_evenkeel_matrix_kernel_NativeSearchKernel_sumRows(JNIEnv *env, jclass owner, jint terms,
                                                                                 jint dimension, jobject table,
                                                                                 jint row, jobject others,
                                                                                 jintArray other_rows, jint count,
                                                                                 jdoubleArray sums) {
  int32_t rows[MAX_BATCH];
  double found[MAX_BATCH];
  (*env)->GetIntArrayRegion(env, other_rows, 0, count, rows);
  const float *vectors = (*env)->GetDirectBufferAddress(env, table);
  sum_rows(terms, vectors + (long)row * dimension, (*env)->GetDirectBufferAddress(env, others), dimension, rows, count,
           found);
  (*env)->SetDoubleArrayRegion(env, sums, 0, count, found);
}
