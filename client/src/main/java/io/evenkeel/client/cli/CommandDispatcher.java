package io.evenkeel.client.cli;

import io.evenkeel.appmaster.master.ClientRoutes;
import io.evenkeel.client.cluster.ClusterClient;
import io.evenkeel.client.job.ClientConfiguration;
import io.evenkeel.client.job.ClientContext;
import io.evenkeel.client.job.JobExecutionException;
import io.evenkeel.client.yarn.ClientSecurity;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Release;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.rpc.RpcFactory;
import java.io.IOException;
import java.io.PrintStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.VersionInfo;
import org.apache.log4j.BasicConfigurator;
import org.apache.log4j.ConsoleAppender;
import org.apache.log4j.Level;
import org.apache.log4j.LogManager;
import org.apache.log4j.PatternLayout;

/** Runs one command line, and turns every way of ending into a message and a status. */
public record CommandDispatcher(
    List<CommandGroup> groups, PrintStream out, PrintStream err, Interruption interruption) {
  private static final int SUCCESS = 0;
  private static final int FAILURE = 1;
  private static final int BAD_INPUT = 2;

  /** As for timeout(1). */
  private static final int TIMED_OUT = 124;

  public int run(String... words) {
    // Looked for by hand, because they also apply to a command line that cannot be parsed.
    List<String> given = List.of(words);
    boolean verbose = given.contains(Help.name(SharedOptions.VERBOSE));
    Console console =
        new Console(
            out,
            err,
            given.contains(Help.name(SharedOptions.QUIET)),
            given.contains(Help.name(SharedOptions.JSON)));
    setUpLogging(verbose);
    try {
      return run(Arguments.parse(commands(), words), console);
    } catch (WaitTimeoutException e) {
      return TIMED_OUT;
    } catch (JobExecutionException e) {
      return fail(e.failure(), e.details(), console, verbose);
    } catch (IOException | RuntimeException | LinkageError e) {
      return fail(JobExecutionException.failureOf(e), Map.of(), console, verbose);
    } finally {
      console.finish();
    }
  }

  private int run(Arguments arguments, Console console) throws IOException {
    List<String> words = arguments.words();
    if (arguments.has(SharedOptions.VERSION)) {
      out.println("Evenkeel " + Release.VERSION + " on Hadoop " + VersionInfo.getVersion());
    } else if (words.isEmpty() && !arguments.has(SharedOptions.HELP)) {
      Help.overview(groups).forEach(err::println);
      return BAD_INPUT;
    } else if (words.isEmpty() || words.equals(List.of("help"))) {
      Help.overview(groups).forEach(out::println);
    } else if (words.get(0).equals("help")) {
      Help.of(command(words.get(1)).spec()).forEach(out::println);
    } else if (words.equals(List.of(BashCompletion.COMMAND))) {
      out.print(BashCompletion.script(commands()));
    } else if (arguments.has(SharedOptions.HELP)) {
      Help.of(command(words.get(0)).spec()).forEach(out::println);
    } else {
      Command command = command(words.get(0));
      arguments.checkFor(command.spec());
      if (arguments.has(SharedOptions.APP)) {
        RpcFactory.warmUp(List.of(ClientRoutes.SUBMIT, ClientRoutes.WATCH, ClientRoutes.HEARTBEAT));
      }
      Configuration configuration = ConfigurationLoader.load(arguments);
      ClientConfiguration.warnOfUnknownKeys(configuration, console);
      ClientSecurity.logIn(configuration);
      ClientContext context = new ClientContext(configuration, console, interruption::takeRequest);
      try (ClusterClient client = new ClusterClient(context)) {
        command.run(new Invocation(arguments, context, client, console, interruption));
      } catch (BadInputException refusal) {
        throw new LocalPathHint(context).addTo(refusal, arguments.operandsAndValues());
      }
    }
    return SUCCESS;
  }

  private List<Command> commands() {
    return groups.stream().flatMap(group -> group.commands().stream()).toList();
  }

  private Command command(String name) {
    if (name.equals("sandbox")) {
      throw new BadInputException(
          "The sandbox is not in the jar. Run `bin/evenkeel sandbox --help`.");
    }
    for (Command command : commands()) {
      if (command.spec().name().equals(name)) {
        return command;
      }
    }
    Stream<String> names = commands().stream().map(command -> command.spec().name());
    throw new BadInputException(
        "There is no command '%s'.%s `evenkeel --help` lists them."
            .formatted(name, Spelling.suggestion(name, names)));
  }

  private int fail(Failure failure, Map<String, Object> details, Console console, boolean verbose) {
    console.error(failure.message() + (failure.log() == null ? "" : "\nLog: " + failure.log()));
    if (verbose && failure.trace() != null) {
      err.print(failure.trace());
    }
    Map<String, Object> object = new LinkedHashMap<>();
    object.put("status", "failed");
    object.putAll(details);
    object.put("error", failure.message());
    object.put("log", failure.log());
    console.result(object, List.of());
    return failure.kind() == Failure.Kind.BAD_INPUT ? BAD_INPUT : FAILURE;
  }

  /** Hadoop's log repeats this program's errors with stack traces, so it is off by default. */
  private static void setUpLogging(boolean verbose) {
    BasicConfigurator.resetConfiguration();
    if (verbose) {
      BasicConfigurator.configure(
          new ConsoleAppender(
              new PatternLayout("%d{ABSOLUTE} %-5p %c{1}: %m%n"), ConsoleAppender.SYSTEM_ERR));
    }
    LogManager.getRootLogger().setLevel(verbose ? Level.INFO : Level.OFF);
  }
}
