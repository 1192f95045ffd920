/**
 * The bytes below every format. {@link PartOutput} writes numbers, and {@link Compression} handles
 * gzip and UTF-16.
 */
package io.evenkeel.formats.io;
