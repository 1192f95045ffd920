/** NumPy's {@code .npy} files. Start at {@link NpyFormat}. */
package io.evenkeel.formats.npy;
