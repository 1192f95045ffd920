/** HDFS and YARN on one machine, for trials and end-to-end tests. Start at {@link SandboxMain}. */
package io.evenkeel.sandbox;
