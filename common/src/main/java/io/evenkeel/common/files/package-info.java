/** Local and Hadoop files behind one interface, with retries. Start at {@link FileSystems}. */
package io.evenkeel.common.files;
