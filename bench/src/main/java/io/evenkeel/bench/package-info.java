/**
 * What the benchmarks share: clusters, timed processes and reports. Each subpackage measures one
 * subject. Start at {@link BenchMain}.
 */
package io.evenkeel.bench;
