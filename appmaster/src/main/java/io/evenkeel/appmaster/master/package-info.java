/** Admits, plans and recovers jobs, and answers clients. Start at {@link Master}. */
package io.evenkeel.appmaster.master;
