/** What every module uses: the two exceptions that end a job, clocks, threads and quantities. */
package io.evenkeel.common;
