/** Lists source files with their versions, blocks and checksums. Start at {@link SourceLister}. */
package io.evenkeel.transfer.source;
