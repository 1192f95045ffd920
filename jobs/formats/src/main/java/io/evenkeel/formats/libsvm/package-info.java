/** The sparse text of LIBSVM and SVMlight. Start at {@link LibsvmFormat}. */
package io.evenkeel.formats.libsvm;
