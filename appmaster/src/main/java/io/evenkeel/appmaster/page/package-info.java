/** The web page, its JSON and the metrics. Start at {@link PageServer}. */
package io.evenkeel.appmaster.page;
