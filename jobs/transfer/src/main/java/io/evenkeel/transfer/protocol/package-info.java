/** How a client or the master asks a worker for byte ranges. Start at {@link SendRequest}. */
package io.evenkeel.transfer.protocol;
