/** Each job's timeline, in bounded memory. Start at {@link HistoryRecorder}. */
package io.evenkeel.appmaster.history;
