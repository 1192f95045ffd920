/** The files that an application's processes share. Start at {@link StagingDirectory}. */
package io.evenkeel.common.staging;
