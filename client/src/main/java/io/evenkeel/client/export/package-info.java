/**
 * The client's end of an export. Start at {@link Exporter}. This package decides what to copy and
 * where: {@link SourceTree} lists the sources, {@link DiskDestination} walks them beside their
 * copies, and {@link TargetPlanner} queues the files that must be sent. Then {@code transfer}
 * fetches their bytes, {@code output} writes them, and {@code manifest} records them for a later
 * run.
 */
package io.evenkeel.client.export;
