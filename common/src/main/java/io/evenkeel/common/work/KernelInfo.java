package io.evenkeel.common.work;

import org.jspecify.annotations.Nullable;

/**
 * The matrix kernel that a worker runs.
 *
 * @param fallbackCause why it is not OpenBLAS, or null if it is
 */
public record KernelInfo(String name, @Nullable String fallbackCause) {}
