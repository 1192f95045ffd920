/**
 * Arrays of fixed-width values, as .npy, .npz, safetensors and .fvecs all store them. A format says
 * where each {@link ArrayFile} lies, and {@link ArraySource} reads it.
 */
package io.evenkeel.formats.array;
