/**
 * The job {@code generate}, whose graph is one {@link GenerateOperator}. Start at {@link
 * GenerateJobType}.
 */
package io.evenkeel.matrix.generate;
