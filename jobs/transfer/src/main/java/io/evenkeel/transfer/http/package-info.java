/** The port for HTTP clients, on Jetty. Start at {@link HttpListener}. */
package io.evenkeel.transfer.http;
