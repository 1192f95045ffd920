package io.evenkeel.client.yarn;

import io.evenkeel.common.json.Json;
import io.evenkeel.common.wire.ByteSink;
import io.evenkeel.transfer.source.Entry;
import io.evenkeel.transfer.source.Lister;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Turns the master's listing, which has one entry in JSON to a line, back into entries. */
final class ListingReader implements ByteSink {
  private final Lister.Visitor visitor;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();

  ListingReader(Lister.Visitor visitor) {
    this.visitor = visitor;
  }

  @Override
  public void write(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      byte next = bytes.get();
      if (next == '\n') {
        visitor.visit(Json.read(line.toByteArray(), Entry.class));
        line.reset();
      } else {
        line.write(next);
      }
    }
  }
}
