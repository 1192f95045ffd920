package io.evenkeel.formats.text;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** What the data lines of a text file look like. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(value = TableLayout.class, name = "table"),
  @JsonSubTypes.Type(value = MarketHeader.class, name = "market")
})
public sealed interface Grammar permits TableLayout, MarketHeader {
  LineParser parser(LineParser.Sink sink);
}
