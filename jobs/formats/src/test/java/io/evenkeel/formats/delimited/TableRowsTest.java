package io.evenkeel.formats.delimited;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.evenkeel.common.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every row arrives whole with its id, or the refusal says what would make it. */
class TableRowsTest {
  /** Puts what follows beyond the sample. */
  private static final String FILLER = "f,0,0\n".repeat(210);

  @TempDir Path directory;

  static Stream<Arguments> tables() {
    return Stream.of(
        // Missing values, also in the first row.
        arguments("id,x,y\nu1,,\nu2,3,4\n", "--id-column id --missing zero", "u1[0,0] u2[3,4]"),
        arguments("a\t\\N\t\\N\nb\t3\t4\n", "--id-column 1 --missing nan", "a[NaN,NaN] b[3,4]"),
        arguments("id,x\na,NULL\n,1\n\\N,2\nNA,3\n", "--id-column ID --missing drop", "NA[3]"),
        arguments("a,nan,nan\nb,3,4\n", "--id-column 1", "a[NaN,NaN] b[3,4]"),
        arguments("x,y\n,\n1,2\n", "--missing zero", "[0,0] [1,2]"),
        arguments("x\ty\n1\t2\n\t\n", "--missing zero", "[1,2] [0,0]"),
        arguments("x\n\n1\n\"\"\n", "--missing zero", "[0] [1] [0]"),
        arguments("1,\n2,\n", "--missing zero", "[1,0] [2,0]"),
        // Rows that look like something else.
        arguments("# 1,1,2\n#b,3,4\n", "--id-column 1", "# 1[1,2] #b[3,4]"),
        arguments("#a,1,2\nb,3,4\n", "--drop-columns 1", "[1,2] [3,4]"),
        arguments("a,1\nb,2\na,1\n", "--id-column 1 --skip-rows 1", "b[2] a[1]"),
        arguments("id,1,2\nb,3,4\n", "--id-column 1", "id[1,2] b[3,4]"),
        arguments("Sales,,\nid,x,y\n,kg,m/s\na,1,2\n", "--id-column id", "a[1,2]"),
        arguments("Sales,,\nid,x,y\na,1,2\n", "--id-column 1", "a[1,2]"),
        arguments("id,x,y\nwho,ells,pecks\na,1,2\n", "--id-column id --skip-rows 2", "a[1,2]"),
        arguments(",A,A\n,x,y\n0,1,2\n", "", "[1,2]"),
        arguments("\"x\"\n\"1\" 5\n\"2\" 6\n", "", "[5] [6]"),
        arguments(",x,y\nann,1,2\n", "--id-column ''", "ann[1,2]"),
        arguments("x;y\n\"ann\";1,5;2\n", "--id-column ''", "ann[1.5,2]"),
        arguments(
            "id,true,y,z\na,True,FALSE,2\nb,false,1,3\n", "--id-column 1", "a[1,0,2] b[0,1,3]"),
        arguments("True,False\nFalse,True\n", "", "[1,0] [0,1]"),
        arguments("x,error\n1\u00a0,2\n", "", "[1,2]"),
        arguments("Net sales, by region\nname,x\na,1\n", "--id-column 1", "a[1]"),
        arguments("id,1d,2d\na,1,2\n", "--id-column 1", "a[1,2]"),
        // Quotes.
        arguments(
            "\"12\\\" pipe, steel\",1\n\"\\\"\",2\n", "--id-column 1", "12\" pipe, steel[1] \"[2]"),
        arguments("\"a\\\",b\",1\n\"c\\\\,\",2\n", "--id-column 1", "a\",b[1] c\\,[2]"),
        arguments("\"C:\\\",1\n\"a\"\"b\",2\n", "--id-column 1", "C:\\[1] a\"b[2]"),
        arguments("12\" pipe,1\n\"Big\" Al,2\n", "--id-column 1", "12\" pipe[1] \"Big\" Al[2]"),
        arguments(
            "the 1 2\n\" 3 4\n\"\" 5 6\n\" 7 8\n",
            "--id-column 1",
            "the[1,2] \"[3,4] \"\"[5,6] \"[7,8]"),
        arguments("\"a\t1\nb\t2\nc\"\t3\n", "--id-column 1", "\"a[1] b[2] c\"[3]"),
        arguments("\"a\",1\n", "--id-column 1 --quote none", "\"a\"[1]"),
        arguments(
            "id,x\n\"a\r\n\nb, c\",1\n\"d\n\",2\n", "--id-column id", "a\r\n\nb, c[1] d\n[2]"),
        arguments("x,t\n1,\"a\nb\"\n2,c\n", "--drop-columns t", "[1] [2]"),
        arguments("id,x\n\"\",1\n", "--id-column id", "[1]"),
        // Delimiters within ids.
        arguments("a|b,1,2\nc|d,3,4\n", "--id-column 1", "a|b[1,2] c|d[3,4]"),
        arguments("id,x\na;1,5\nb;2,6\n", "--id-column 1", "a;1[5] b;2[6]"),
        // Hive.
        arguments(
            " a, \"b\0011\0012\n\"c\"\0013\0014\n", "--id-column 1", " a, \"b[1,2] \"c\"[3,4]"),
        arguments(
            "a\0011\002\\N\nb\001\\N\nc\0015\0026\n",
            "--id-column 1 --missing zero",
            "a[1,0] b[0,0] c[5,6]"),
        arguments("1\0022\n3\0024\n", "", "[1,2] [3,4]"),
        // A vector in a cell.
        arguments("id,v\na,\"[1.5, -2]\"\nb,\"[3, 4e0]\"\n", "", "a[1.5,-2] b[3,4]"),
        arguments("(1.0,2.0)\n(3.0,4.0)\n", "", "[1,2] [3,4]"),
        arguments("a,[1.0,2.0]\nb,[3.0,4.0]\n", "--id-column 1", "a[1,2] b[3,4]"),
        arguments("[1.0, 2.0]\n[3.0, 4.0]\n", "", "[1,2] [3,4]"),
        arguments(
            "v,n\n\"[ 1.  2.\n  3. ]\",7\n\"[4 5\n 6]\",8\n", "--columns v", "[1,2,3] [4,5,6]"),
        arguments("a\t{1,2}\nb\t{3,NULL}\n", "--id-column 1 --missing drop", "a[1,2]"),
        arguments(
            "a,\"(3,[0,2],[1.0,2.0])\"\nb,\"[4.0,5.0,6.0]\"\nc,\"(3,[],[])\"\n",
            "--id-column 1",
            "a[1,0,2] b[4,5,6] c[0,0,0]"),
        arguments("v\n\"[np.float32(1.5), np.float32(2.0)]\"\n", "", "[1.5,2]"),
        arguments("id,v\na,1 2 3\nb,4 5 6\n", "--id-column id", "a[1,2,3] b[4,5,6]"),
        arguments(
            "\"array([1., 2.], dtype=float32)\"\n\"WrappedArray(3.0, 4.0)\"\n\"[[5, 6]]\"\n",
            "",
            "[1,2] [3,4] [5,6]"),
        // Choosing columns.
        arguments("t,x,y\ncat,1,2\ndog,3,4\n", "--columns Y,x", "[2,1] [4,3]"),
        arguments(
            "user,item,r\nann,7,2.5\nbob,tea,1\n",
            "--entries item,user,r",
            "7>ann[2.5] tea>bob[1]"),
        arguments("user,item\nann,tea\n", "--entries user,item", "ann>tea[1]"),
        arguments(
            "ann,green tea\nbob,red wine\n", "--entries 1,2", "ann>green tea[1] bob>red wine[1]"),
        arguments("# From\tTo\n1\t2\n", "--entries 1,2", "1>2[1]"),
        arguments("query_id,match_id,rank\n1,2,1\n", "--entries 1,2", "1>2[1]"),
        arguments(
            "abc\n1\nNew York, NY\n# x\n\"\n", "ids-only", "abc[] 1[] New York, NY[] # x[] \"[]"),
        arguments("id\n1\n2\n", "ids-only", "1[] 2[]"));
  }

  @ParameterizedTest
  @MethodSource("tables")
  void readsEveryRow(String text, String options, String rows) throws IOException {
    assertThat(String.join(" ", read(text, options).rows())).isEqualTo(rows);
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        arguments(
            "id,x,y\nu1,,\nu2,3,4\n",
            "--id-column id",
            "line 2, column 2: the cell is empty",
            "--missing nan"),
        arguments("a\t\\N\t\\N\nb\t3\t4\n", "--id-column 1", "line 1, column 2", "--missing nan"),
        arguments(
            "id,x,y\nann,bad,worse\nbob,3,4\n",
            "--id-column id",
            "line 2, column 2",
            "--skip-rows 2"),
        arguments("u1,bad,worse\nu2,3,4\n", "--id-column 1", "line 1, column 2", "--header"),
        arguments(
            ",x,y\nann,bad,worse\nbob,3,4\n", "--id-column 1", "line 2, column 2", "--skip-rows 2"),
        arguments("ann,oops,oops\nbob,3,4\n", "--id-column 1", "line 1, column 2", "--header"),
        arguments("ann,Err:502\nbob,3\n", "--id-column 1", "line 1, column 2", "--header"),
        arguments(
            "id,x,y\nann,m,s\nbob,3,4\n", "--id-column id", "line 2, column 2", "--skip-rows 2"),
        arguments("x,y\n(null),(null)\n3,4\n", "", "line 2, column 1", "--skip-rows 2"),
        arguments(
            "id,x,y\n# a,p,q\nb,3,4\n", "--id-column id", "line 2, column 2", "--skip-rows 2"),
        arguments("x,y\n1,2,3\n4,5,6\n", "", "has 3 cells", "--skip-rows 1"),
        arguments("1:2:3\n4:5:6\n", "", "line 1, column 1", "--delimiter ':'"),
        arguments("1::2::3\n4::5::6\n", "", "has '::' between", ""),
        arguments("n,x\na,1\nb,2\nSource: us\n", "--id-column 1", "line 4, column 2", ""),
        arguments("1,2\n# end\n", "", "begins a comment", ""),
        arguments("c,2\na\\,b,1\n", "--id-column 1", "does not escape a delimiter", ""),
        arguments("ann\nbob,3,4\n", "--id-column 1", "line 1, column 2", "--skip-rows 1"),
        arguments(
            ",1,2\nb,3,4\n", "--id-column 1", "line 1, column 1: the row's id", "--missing drop"),
        arguments("x,y\nerror,error\n1,2\n", "", "line 2, column 1", "--skip-rows 2"),
        arguments("x,y,z\n-,-,-\n1,2,3\n", "", "line 2, column 1", "--skip-rows 2"),
        arguments("$5,$6\n1,2\n", "", "line 1, column 1", "--header"),
        arguments("a,1\nid,x\nb,2\n", "--id-column 1", "line 2, column 2", ""),
        arguments(
            "n,t,x\na,cat,1\nb,cat,2\n", "", "line 2, column 1", "--id-column n --drop-columns t"),
        arguments("t,x\ncat,1\ncat,2\n", "", "line 2, column 1", "--drop-columns t"),
        arguments("user,item,r\nann,tea,1\n", "", "line 2, column 1", "--entries user,item,r"),
        arguments("1;3:1.5\n0;2:1\n", "", "LIBSVM", ""),
        arguments("(a,1.0)\n(b,2.0)\n", "", "printed tuple", ""),
        arguments("x,y\n***,2\n3,4\n", "", "Write nan", ""),
        arguments("x,y\n1,2 kg\n3,4 kg\n", "", "has a unit", ""),
        arguments("key\na\n", "--id-column kye", "name 'kye', which is none", ""),
        arguments("x,y\n1,2\nTotal,2\n", "", "row of totals", ""),
        arguments("[1,2]\n[1,2,3]\n", "", "has 3 numbers, but the first vector has 2", ""),
        arguments("v\n[1. 2. ... 9.]\n", "", "was shortened", ""),
        arguments("\"a\\\\b\",1\n", "--id-column 1", "two backslashes", "--quote backslash"),
        arguments(
            FILLER + "\"a,1,2\nb,3,4\nc\",5,6\n",
            "--id-column 1",
            "line 211, column 1",
            "--quote none"),
        arguments(FILLER + "\"a,1,2\n", "--id-column 1", "line 211, column 1", "--quote none"),
        arguments(FILLER + "\"a\nb\",1,2\nc,1,x\n", "--id-column 1", "line 213, column 3", ""),
        arguments("\"a\nb,1\nc\",2\n", "--id-column 1 --quote double", "cannot be divided", ""),
        arguments("x,y\n1,2\ny,x\n3,4\n", "", "line 3: the header recurs", ""));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void refusesWithAdviceThatWorks(String text, String options, String cause, String advice)
      throws IOException {
    String message =
        catchThrowableOfType(BadInputException.class, () -> read(text, options)).getMessage();
    assertThat(message).contains(cause);
    Matcher first =
        Pattern.compile("[Aa]dd (--[a-z-]+( (?!--)([\\w,]*\\w|'.'))?( --drop-columns \\w+)?)")
            .matcher(message);
    assertThat(first.find() ? first.group(1) : "").as(message).isEqualTo(advice);
    if (!advice.isEmpty()) {
      assertThat(read(text, options + " " + advice).records).isPositive();
    }
  }

  static Stream<Arguments> doubts() {
    return Stream.of(
        arguments("user_id,x\n1,2\n", "", "--id-column user_id"),
        arguments("n,movieId,x\na,1,2\n", "--id-column n", "--drop-columns movieId"),
        arguments("user,item,rating\n1,2,3\n", "", "--entries user,item,rating"),
        arguments(
            "userId,movieId,rating,timestamp\n1,2,3,4\n", "", "--entries userId,movieId,rating."),
        arguments(FILLER + "Total,1,2\n\n", "--id-column 1", "is named 'Total'"),
        arguments("n,x\na,1\nGrand total,1\n", "--drop-columns n", "is named 'Grand total'"),
        arguments("n,2019,2020\na,1,2\n", "--id-column 1", "add --header"),
        arguments("\"\",\"3\",\"5\"\n\"a\",1,2\n", "--id-column 1", "add --header"),
        arguments("x\n1,5\n2,5\n", "", "--decimal ,"),
        arguments("x,y\nkg,m\n1,2\n", "", "units"),
        arguments("a,1\n a,2\n", "--id-column 1", "without the spaces"),
        arguments("n,v\na,\"[1,2]\"\n", "", "--id-column n"),
        arguments("who,what\n1,2\n", "--entries 1,2", "add --header"));
  }

  @ParameterizedTest
  @MethodSource("doubts")
  void warnsOfWhatWasProbablyMeant(String text, String options, String warning) throws IOException {
    assertThat(read(text, options).warnings).singleElement().asString().contains(warning);
  }

  @Test
  void saysThatAnEmptyLastColumnIsNotRead() throws IOException {
    assertThat(read("1,2,\n3,4,\n", "").guesses)
        .singleElement()
        .asString()
        .contains("--missing nan");
  }

  @Test
  void doesNotWarnOfAnOrdinaryTable() throws IOException {
    assertThat(read("id,paid,grid\ntotal,1,2\nb,3,4\n", "--id-column id").warnings).isEmpty();
  }

  @Test
  void readsSparksEscapeBeyondTheSample() throws IOException {
    assertThat(read(FILLER + "\"12\\\" pipe\",1,2\n", "--id-column 1").ids).endsWith("12\" pipe");
  }

  @Test
  void matchesThePartsColumnsByName() throws IOException {
    Path parts = Files.createDirectory(directory.resolve("parts"));
    Files.writeString(parts.resolve("part-0"), "id,x,y\n" + FILLER);
    Files.writeString(parts.resolve("part-1"), "Y,\"id\",x\n2,a,1\n");
    Files.writeString(parts.resolve("part-2"), "b,3,4\n");
    TableReading reading = new TableReading(parts, "--id-column id");
    assertThat(reading.rows()).endsWith("a[1,2]", "b[3,4]");
    assertThat(reading.source.contents().columnNames()).containsExactly("x", "y");

    Files.writeString(parts.resolve("part-3"), "id,x,z\nc,5,6\n");
    assertThatThrownBy(() -> new TableReading(parts, "--id-column id"))
        .hasMessageContainingAll("part-3, line 1", "other columns");
  }

  @Test
  void doesNotDivideALargePartWhoseColumnsAreInAnotherOrder() throws IOException {
    Path parts = Files.createDirectory(directory.resolve("parts"));
    String rows = ("1,2" + " ".repeat(1 << 16) + "\n").repeat(130);
    Files.writeString(parts.resolve("part-0"), "x,y\n" + rows);
    Files.writeString(parts.resolve("part-1"), "y,x\n" + rows);
    List<String> read = new TableReading(parts, "", () -> 3 << 20).rows();
    assertThat(read.subList(0, 130)).containsOnly("[1,2]");
    assertThat(read.subList(130, 260)).containsOnly("[2,1]");
  }

  private TableReading read(String text, String options) throws IOException {
    return new TableReading(Files.writeString(directory.resolve("in"), text), options);
  }
}
