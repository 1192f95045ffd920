/** The worker, which runs attempts and reports on them. Start at {@link WorkerMain}. */
package io.evenkeel.container;
