/** Lists source files with their versions, blocks and checksums. Start at {@link Lister}. */
package io.evenkeel.transfer.source;
