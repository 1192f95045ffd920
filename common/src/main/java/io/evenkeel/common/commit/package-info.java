/** Makes a job's output appear whole or not at all. Start at {@link Output}. */
package io.evenkeel.common.commit;
