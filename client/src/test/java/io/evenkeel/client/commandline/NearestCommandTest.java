package io.evenkeel.client.commandline;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.matrix.testing.Npy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What only the command line does. The job itself is tested in {@code jobs/matrix}. */
class NearestCommandTest {
  @TempDir Path directory;
  private Path queries;
  private Path corpus;
  private Path out;

  @BeforeEach
  void writeTables() throws IOException {
    queries = write("queries.csv", "id,x,y\nann,3,4\nbob,0,1\n");
    corpus = write("corpus.csv", "id,x,y\npen,3,0\nink,0,2\nann,3,4\ncup,3,5\n");
    out = directory.resolve("out.csv");
  }

  @Test
  void listsTheTenBestCosinesUnlessToldOtherwise() throws IOException {
    Path table = write("table.csv", "1,0\n".repeat(12));

    assertThat(Cli.nearest(table, out, "--json").succeeds().json().get("entries").asInt())
        .isEqualTo(120);
    assertThat(Files.readString(out))
        .startsWith("query_id,match_id,rank,score\n0,1,1,1.0\n0,2,2,1.0\n");
  }

  @Test
  void takesEveryRestrictionAtOnce() throws IOException {
    Cli run =
        Cli.nearest(
                queries,
                corpus,
                out,
                "--id-column=id",
                "--metric=euclidean",
                "--max-distance=4",
                "--exclude-self",
                "--parts",
                "--json",
                "--names=user,item,n,far",
                "--exclude",
                write("seen.csv", "ann,ink\neve,pen\n"),
                "--only",
                write("stock.txt", "ink\npen\nann\n"))
            .succeeds();

    assertThat(run.json().get("unknownPairs").asInt()).isEqualTo(1);
    assertThat(out.resolve("part-00000.csv"))
        .hasContent("user,item,n,far\nann,pen,1,4.0\nbob,ink,1,1.0\nbob,pen,2," + Math.sqrt(10));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        ",user,item,rating / 0,ann,ann,5 | --quiet",
        "0,1,2 / ann,ann,5 | --header",
        "rating,item,user / 5,ann,ann | --exclude-columns=user,item",
        "5,ann,ann | --exclude-columns=3,2"
      })
  void findsThePairsWhereverTheyStand(String table, String option) throws IOException {
    best("--exclude", write("seen.csv", table), option).succeeds();

    assertThat(out).content().contains("\nann,cup,1,");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "seen/user=7/part-0.csv | item,stars / 1,5 | partitioned by 'user'",
        "seen/item=7/part-0.csv | 1,5 | partitioned by 'item'",
        "seen/day=7/part-0.csv | item,rating,user / 1,5,7 | 'item' and 'rating'"
      })
  void refusesFirstColumnsThatAreNoPair(String file, String table, String message)
      throws IOException {
    write(file, table);

    best("--exclude", directory.resolve("seen")).isRefused(out, message, "--exclude-columns");
  }

  @ParameterizedTest
  @ValueSource(strings = {"item,user / ann,ann", "id,user,item / ann,ann,pen"})
  void warnsOfFirstColumnsThatMayBeTheWrongOnes(String table) throws IOException {
    assertThat(warnings(best("--exclude", write("seen.csv", table), "--json")))
        .contains("--exclude-columns");
  }

  @Test
  void takesAUsualTableOfRatingsWithoutDoubt() throws IOException {
    write("seen/shop_id=1/part-0.csv", "userId,movieId,rating,session_id / ann,ann,5,1");

    assertThat(warnings(best("--exclude", directory.resolve("seen"), "--json")))
        .doesNotContain("--exclude-columns");
  }

  @ParameterizedTest
  @ValueSource(strings = {",item / 0,ink", "name,id / Blue,ink"})
  void findsTheAllowedIdsBesideAnIndexOrAName(String table) throws IOException {
    best("--only", write("stock.csv", table)).succeeds();

    assertThat(out).content().contains("\nann,ink,1,");
  }

  @Test
  void doubtsAllowedIdsThatStandBeforeALikelierColumn() throws IOException {
    write("stock/id=7/part-0.csv", "3");

    best("--only", directory.resolve("stock")).isRefused(out, "partitioned by 'id'");
    assertThat(warnings(best("--only", write("stock.csv", "left,item_id / 3,ink"), "--json")))
        .contains("a column named id");
  }

  @Test
  void noRestrictionIsLostToALaterOne() throws IOException {
    Path first = write("first.csv", "ann,ann");
    Path second = write("second.csv", "ann,cup");

    best("--exclude", first, "--exclude", second).isRefused(out, "only once", "glob");
    best("--exclude", first, "--exclude-columns=usr,item").isRefused(out, "no column 'usr'");
    best("--exclude", directory + "/{first,second}.csv").succeeds();
    assertThat(out).content().contains("\nann,ink,1,");
  }

  @Test
  void saysThatDroppedRowsChangeTheNumbersOfOthers() throws IOException {
    Path table = write("gaps.csv", "1,0 / ,1 / 1,1");

    assertThat(warnings(Cli.nearest(table, out, "--missing=drop", "--json")))
        .contains("numbered as if");
  }

  @Test
  void saysThatOptionsForColumnsDoNothingToEntries() throws IOException {
    Path ratings = write("ratings.csv", "user,item,stars / ann,pen,5 / bob,pen,1");

    assertThat(
            warnings(Cli.nearest(ratings, out, "--entries=user,item", "--columns=stars", "--json")))
        .contains("ROW,COLUMN,VALUE");
  }

  @Test
  void aDryRunWritesNothing() throws IOException {
    Cli run = Cli.nearest(queries, corpus, out, "--id-column=id", "--dry-run", "--json");

    assertThat(run.succeeds().json().get("inner").asInt()).isEqualTo(2);
    assertThat(out).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--metric=manhattan | expected one of cosine, dot, euclidean",
        "--top-k=0 | --top-k",
        "--max-distance=1 | is for --metric euclidean",
        "--metric=euclidean --min-score=1 | give --max-distance",
        "--metric=euclidean --max-distance=-1 | no distance is below 0",
        "--min-score=80 | no cosine is above 1",
        "--min-score=1e999 | must be a finite number",
        "--min-score=0.5 --unique-pairs | Name only DATA and OUT",
        "--names=a,b | the output has 4 columns"
      })
  void refusesOptionsThatMakeNoSense(String options, String message) {
    Cli.nearest(
            Stream.concat(
                    Stream.of(queries, corpus, out, "--id-column=id"),
                    Stream.of(options.split(" ", -1)))
                .toArray())
        .isRefused(out, message);
  }

  @Test
  void refusesFilesThatCannotServe() throws IOException {
    Path npy = directory.resolve("out.npy");
    Path array = Npy.write(directory.resolve("array.npy"), new double[][] {{0, 1}});

    Cli.nearest(array, npy).isRefused(npy, "cannot hold a list of matches");
    Cli.nearest(array, write("wide.csv", "1,2,3\n"), out)
        .isRefused(out, "have 2 dimensions", "have 3");
    Cli.nearest(
            Npy.write(directory.resolve("vector.npy"), "<f8", false, "(2,)", 0, 1),
            out,
            "--id-file",
            write("two.txt", "a / b"))
        .isRefused(out, "it is one vector");
    Cli.nearest(array, out, "--unique-pairs").isRefused(out, "needs --min-score");
    Cli.nearest(array, out, "--exclude", array).isRefused(out, "cannot be read as pairs");
    Cli.nearest(array, out, "--exclude", write("ids.txt", "ann\nbob\n"))
        .isRefused(out, "first two columns");
    Cli.nearest(array, out, "--only", array).isRefused(out, "cannot be read as ids");
    Cli.nearest(queries, corpus, "--id-column=id").isRefused(out, "If it is the corpus");
  }

  private Cli best(Object... options) {
    return Cli.nearest(
        Stream.concat(
                Stream.of(queries, corpus, out, "--id-column=id", "--top-k=1"), Stream.of(options))
            .toArray());
  }

  private static String warnings(Cli run) throws IOException {
    return run.succeeds().json().get("warnings").toString();
  }

  private Path write(String name, String text) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text.replace(" / ", "\n"));
  }
}
