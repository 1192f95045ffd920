/**
 * NumPy's {@code .npz} archives, and SciPy's sparse matrices in them. Start at {@link NpzFormat}.
 */
package io.evenkeel.formats.npz;
