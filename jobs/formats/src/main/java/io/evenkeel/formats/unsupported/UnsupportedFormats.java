package io.evenkeel.formats.unsupported;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.io.ByteStream;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.spi.FileFormat;
import io.evenkeel.formats.spi.Input;
import io.evenkeel.formats.spi.Source;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Refuses what would otherwise be taken for faulty text. */
public final class UnsupportedFormats implements FileFormat {
  private static final String FROM_NUMPY = "Save the matrix with numpy.save";
  private static final String FROM_HIVE =
      "Write it as Parquet: in Hive, INSERT OVERWRITE DIRECTORY 'DIR' STORED AS PARQUET SELECT *"
          + " FROM NAME";

  /** ORC's magic is a word that may also begin a header, so its postscript must repeat it. */
  private static final String ORC_POSTSCRIPT = "\3ORC";

  private record Signature(String magic, String name, String remedy) {}

  private static final Signature ORC = new Signature("ORC", "an ORC file", fromSpark("orc"));
  private static final List<Signature> SIGNATURES =
      List.of(
          ORC,
          new Signature("Obj\1", "an Avro file", fromSpark("avro")),
          new Signature(
              "SEQ\6",
              "a SequenceFile",
              FROM_HIVE + ". If its records print as numbers, `hadoop fs -text` also makes text"),
          new Signature("RCF\1", "an RCFile", FROM_HIVE),
          new Signature(
              "ARROW1\0\0",
              "an Arrow or Feather file",
              "Write it as Parquet: in pandas, read_feather(FILE).to_parquet(OUT)"),
          new Signature("\u0089HDF", "an HDF5 file", FROM_NUMPY),
          new Signature("MATLAB 5", "a MATLAB file", FROM_NUMPY));

  @Override
  public List<String> extensions() {
    return List.of();
  }

  @Override
  public Map<String, Class<?>> descriptors() {
    return Map.of();
  }

  @Override
  public Optional<Source> probe(Input input) throws IOException {
    for (Signature signature : SIGNATURES) {
      if (input.startsWith(signature.magic) && (!signature.equals(ORC) || endsAsOrc(input))) {
        throw new BadInputException(
            "%s is %s, which cannot be read. %s."
                .formatted(
                    FileSystems.display(input.firstPart().path()),
                    signature.name,
                    signature.remedy));
      }
    }
    return Optional.empty();
  }

  private static boolean endsAsOrc(Input input) throws IOException {
    PinnedFile file = input.firstPart();
    // The last byte is the postscript's length.
    long from = Math.max(0, file.length() - 1 - ORC_POSTSCRIPT.length());
    try (ByteStream end = new ByteStream(input.fileSystems(), file, from)) {
      return new String(end.readAllBytes(), ISO_8859_1).startsWith(ORC_POSTSCRIPT);
    }
  }

  private static String fromSpark(String format) {
    return "Write it as Parquet: in Spark, spark.read.format(\"%s\").load(PATH).write.parquet(DIR)"
        .formatted(format);
  }
}
