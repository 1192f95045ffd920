/** Settings, each with its default, parser and help. Start at {@link Settings}. */
package io.evenkeel.common.settings;
