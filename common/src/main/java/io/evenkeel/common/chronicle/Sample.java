package io.evenkeel.common.chronicle;

/**
 * A job's balance at one moment.
 *
 * @param migrations all until then
 */
public record Sample(
    float at, int workers, float entropy, float evenness, float efficiency, long migrations) {}
