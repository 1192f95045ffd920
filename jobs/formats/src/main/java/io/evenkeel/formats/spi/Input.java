package io.evenkeel.formats.spi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.input.InputFiles;
import io.evenkeel.formats.input.TransactionalTables;
import io.evenkeel.formats.io.Compression;
import io.evenkeel.formats.io.PinnedFile;
import java.io.IOException;
import java.net.URI;
import java.util.List;

/** A user's file, directory of parts or glob, as {@link FileFormat#probe} sees it. */
public final class Input {
  private static final int SIGNATURE_BYTES = 16;

  private final FileSystems fileSystems;
  private final String name;
  private final List<PinnedFile> parts;
  private final TableOptions options;
  private final Notices notices;
  private final String signature;

  public Input(FileSystems fileSystems, URI path, TableOptions options, Notices notices)
      throws IOException {
    this.fileSystems = fileSystems;
    this.name = FileSystems.display(path);
    this.parts = InputFiles.pin(fileSystems, path, notices::warn);
    this.options = options;
    this.notices = notices;
    this.signature =
        new String(Compression.readStart(fileSystems, firstPart(), SIGNATURE_BYTES), ISO_8859_1);
    new TransactionalTables(fileSystems, name).refuseIfInTable(parts, signature);
  }

  /** Whether a file has this extension, in any letter case and perhaps before {@code .gz}. */
  public static boolean hasExtension(String name, String extension) {
    return FileFormats.extensionOf(name).equals(extension);
  }

  public FileSystems fileSystems() {
    return fileSystems;
  }

  public String name() {
    return name;
  }

  public List<PinnedFile> parts() {
    return parts;
  }

  /** The first that is not empty, if any is not. */
  public PinnedFile firstPart() {
    return parts.stream().filter(part -> part.length() > 0).findFirst().orElse(parts.get(0));
  }

  /** Whether that part begins with these Latin-1 bytes, after any gzip. */
  public boolean startsWith(String magic) {
    return signature.startsWith(magic);
  }

  /** Likewise from this byte on, within the first 16. */
  public boolean hasAt(int offset, String magic) {
    return signature.startsWith(magic, offset);
  }

  /** Whether that part has this extension. */
  public boolean hasExtension(String extension) {
    return hasExtension(FileSystems.display(firstPart().path()), extension);
  }

  public TableOptions options() {
    return options;
  }

  public Notices notices() {
    return notices;
  }
}
