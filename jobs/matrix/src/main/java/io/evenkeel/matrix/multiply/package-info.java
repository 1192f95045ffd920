/**
 * The job {@code multiply}. Start at {@link MultiplyJobType}, which builds its graph. {@link
 * ProductPlan} chooses among the algorithms in {@code dense}, {@code gram}, {@code topk} and {@code
 * sparse}.
 */
package io.evenkeel.matrix.multiply;
