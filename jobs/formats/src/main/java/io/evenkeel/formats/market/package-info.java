/** Matrix Market files. Start at {@link MarketFormat}. */
package io.evenkeel.formats.market;
