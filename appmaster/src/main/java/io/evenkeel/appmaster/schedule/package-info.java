/**
 * The scheduler: a state machine on one thread. Start at {@link Scheduler#step}. Each job has a
 * {@link TaskSet}, the {@link Balancer} applies its policy's decisions to that, a {@link SlotPool}
 * starts attempts from its queues, and the {@link AttemptReconciler} takes in what became of them.
 * {@link JobCoordinator} takes jobs from submission to ending, and {@link WorkerLifecycle} deals
 * with workers that come, report and go.
 */
@Internal
package io.evenkeel.appmaster.schedule;

import io.evenkeel.common.Internal;
