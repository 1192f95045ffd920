/** Files of ids, one a line, for matrices that have none. Start at {@link IdFileFormat}. */
package io.evenkeel.formats.idfile;
