/** Formats that are recognised only to be refused by name, with a way to convert them. */
package io.evenkeel.formats.unsupported;
