/** The client library. Start at {@link EvenkeelClient}. */
package io.evenkeel.client.api;
