/** Files of named tensors. Start at {@link SafetensorsFormat}. */
package io.evenkeel.formats.safetensors;
