/** The client: a library in {@code api}, and the command line over it. Start at {@link Main}. */
package io.evenkeel.client;
