/**
 * CSV, TSV and their dialects. Start at {@link DelimitedFormat}. {@link TableSniffer} infers a
 * {@link TableLayout} from the first lines, and {@link TableParser} reads by it.
 */
package io.evenkeel.formats.delimited;
