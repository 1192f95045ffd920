package io.evenkeel.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.client.cli.CommandDispatcher;
import io.evenkeel.client.cli.CommandGroup;
import io.evenkeel.client.cli.Interruption;
import io.evenkeel.client.command.ApplicationCommands;
import io.evenkeel.client.command.ConvertCommand;
import io.evenkeel.client.command.DemoCommand;
import io.evenkeel.client.command.DoctorCommand;
import io.evenkeel.client.command.ExportCommand;
import io.evenkeel.client.command.GenerateCommand;
import io.evenkeel.client.command.JobCommands;
import io.evenkeel.client.command.LinkCommands;
import io.evenkeel.client.command.LsCommand;
import io.evenkeel.client.command.MultiplyCommand;
import io.evenkeel.client.command.NearestCommand;
import io.evenkeel.client.command.RunCommand;
import io.evenkeel.client.command.SimulateCommand;
import io.evenkeel.client.command.StatusCommand;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.ProcessLaunching;
import io.evenkeel.common.Threads;
import io.evenkeel.common.hadoop.Compatibility;
import io.evenkeel.common.json.Json;
import io.evenkeel.common.launch.DirectoriesFirstLoader;
import io.evenkeel.common.protocol.Failure;
import java.io.File;
import java.io.PrintStream;
import java.util.List;

/** The {@code evenkeel} command. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    // The dispatcher sets up logging itself, so Log4j need not read the site's file first.
    System.setProperty("log4j.defaultInitOverride", "true");
    DirectoriesFirstLoader.install();
    ProcessLaunching.withoutHelper();
    int status;
    try {
      Compatibility.requireSupportedHadoop();
      Threads.daemon("start-up", () -> speedUp(List.of(arguments))).start();
      status = runUntilShutdown(arguments);
    } catch (BadInputException | LinkageError e) {
      // Without a Hadoop to run on, even the dispatcher's own reporting cannot be loaded.
      System.err.println("evenkeel: " + Failure.causeOf(e));
      status = 2;
    }
    finishClassList(status == 0);
    System.exit(status);
  }

  /** Uses a second core while the main thread opens Hadoop's jars. */
  private static void speedUp(List<String> words) {
    boolean byYarnJar = !Main.class.getClassLoader().equals(ClassLoader.getSystemClassLoader());
    if (byYarnJar && !OptimisingCompiler.isNeededFor(words)) {
      OptimisingCompiler.switchOff();
    }
    Json.prepare(JobStatus.class);
  }

  /**
   * {@code bin/evenkeel} has the JVM list the classes of a command's first few runs, to archive
   * them. A run that failed has loaded only some, so its list does not count.
   */
  private static void finishClassList(boolean succeeded) {
    String list = System.getProperty("evenkeel.class-list");
    if (list != null) {
      File written = new File(list + ".part");
      // The cache only saves time, so a failure here is of no consequence.
      var unused = succeeded ? written.renameTo(new File(list)) : written.delete();
    }
  }

  private static int runUntilShutdown(String[] arguments) {
    try (Interruption interruption = Interruption.onShutdown()) {
      // Files' names are printed as they are, whatever the locale.
      PrintStream out = new PrintStream(System.out, true, UTF_8);
      PrintStream err = new PrintStream(System.err, true, UTF_8);
      return run(arguments, out, err, interruption);
    }
  }

  /** Runs one command line and returns its exit status. */
  public static int run(
      String[] arguments, PrintStream out, PrintStream err, Interruption interruption) {
    return new CommandDispatcher(commands(), out, err, interruption).run(arguments);
  }

  static List<CommandGroup> commands() {
    return List.of(
        new CommandGroup(
            "Jobs",
            new MultiplyCommand(),
            new NearestCommand(),
            new ConvertCommand(),
            new GenerateCommand(),
            new RunCommand(),
            new ExportCommand()),
        new CommandGroup(
            "Following jobs",
            new StatusCommand(),
            new JobCommands.Wait(),
            new JobCommands.Cancel()),
        new CommandGroup(
            "Standing applications",
            new ApplicationCommands.Start(),
            new ApplicationCommands.Scale(),
            new ApplicationCommands.Stop()),
        new CommandGroup(
            "Files and links", new LsCommand(), new LinkCommands.Url(), new LinkCommands.Revoke()),
        new CommandGroup(
            "Trying it out", new DoctorCommand(), new DemoCommand(), new SimulateCommand()));
  }
}
