/** Finds the files that a path or a glob stands for. Start at {@link InputFiles}. */
package io.evenkeel.formats.input;
