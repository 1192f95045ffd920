/**
 * What an unfinished export keeps on disk so that it can be resumed. Start at {@link
 * StateDirectory}. The manifest is a stored format, which docs/export.md describes.
 */
package io.evenkeel.client.export.manifest;
