/** What a new master needs to resume jobs. Start at {@link JournalEntry}. */
package io.evenkeel.appmaster.journal;
