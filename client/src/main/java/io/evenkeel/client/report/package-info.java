/** What the command line prints or stores about jobs and applications. Start at {@link Summary}. */
package io.evenkeel.client.report;
