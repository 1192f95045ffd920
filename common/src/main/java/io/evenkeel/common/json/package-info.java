/** The one JSON mapper, which takes no name from Java. Start at {@link Json}. */
package io.evenkeel.common.json;
