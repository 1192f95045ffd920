package io.evenkeel.appmaster.launch;

import static java.util.Objects.requireNonNull;
import static org.apache.hadoop.yarn.api.records.LocalResourceType.ARCHIVE;
import static org.apache.hadoop.yarn.api.records.LocalResourceType.FILE;
import static org.apache.hadoop.yarn.api.records.LocalResourceVisibility.APPLICATION;
import static org.apache.hadoop.yarn.api.records.LocalResourceVisibility.PRIVATE;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.ResolvedPath;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.common.staging.ApplicationSpec;
import io.evenkeel.common.staging.StagingDirectory;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.ApplicationConstants;
import org.apache.hadoop.yarn.api.ApplicationConstants.Environment;
import org.apache.hadoop.yarn.api.records.ApplicationAccessType;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.apache.hadoop.yarn.api.records.URL;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * Tells a NodeManager how to start a master or a worker. The NodeManager passes the command and the
 * environment through a shell twice and copies them into the logs, so neither holds a secret or a
 * job's text. Those travel in the credentials and in files. The containers' own settings are there,
 * and their parsers refuse what a shell would change.
 */
public final class ContainerLaunch {
  public static final String WORKER_CLASS = "io.evenkeel.container.WorkerMain";
  private static final String MASTER_CLASS = "io.evenkeel.appmaster.yarn.AppMaster";
  private static final Set<String> MASTER_TOKENS =
      Set.of("YARN_AM_RM_TOKEN", "TIMELINE_DELEGATION_TOKEN");
  private static final Pattern COLLECTOR = Pattern.compile("-XX:\\+Use\\w+GC");

  /** What a client stages unless evenkeel.jar, which holds the same jar in lib/, is installed. */
  public static final String CLASSES_JAR = "evenkeel-classes.jar";

  private static final String SCRIPT = "start-jvm.sh";
  private static final String JAR_DIRECTORY = "evenkeel";
  private static final String JAVA_DIRECTORY = "java";
  private static final String MASTER_KEY_PREFIX = "yarn.application.am.";
  private static final long NETWORK_BUFFER_BYTES = 64 << 20;
  private static final long MASTER_OVERHEAD_BYTES = 320 << 20;
  private static final int C1_COMPILER = 1;
  private static final int C2_COMPILER = 4;

  private final Configuration configuration;
  private final Map<String, LocalResource> files = new TreeMap<>();

  private final List<String> shippedJars = new ArrayList<>();
  private final StagingDirectory staging;
  private final String user;

  public ContainerLaunch(Configuration configuration, StagingDirectory staging) throws IOException {
    this.configuration = configuration;
    this.user = UserGroupInformation.getCurrentUser().getShortUserName();
    this.staging = staging;
    String product = Settings.INSTALLED_JAR.in(configuration).orElseThrow();
    if (new Path(product).getName().equals(CLASSES_JAR)) {
      localize(JAR_DIRECTORY + "/lib/" + CLASSES_JAR, product, FILE);
    } else {
      localize(JAR_DIRECTORY, product, ARCHIVE);
    }
    for (String name : List.of(SCRIPT, StagingDirectory.CONFIGURATION, StagingDirectory.SPEC)) {
      localize(name, name, FILE);
    }
    for (Path archive : ClassDataArchive.files(configuration)) {
      localize(archive.getName(), archive.toString(), FILE);
    }
    Optional<String> runtime = Settings.JAVA_ARCHIVE.in(configuration);
    if (runtime.isPresent()) {
      localize(JAVA_DIRECTORY, runtime.get(), ARCHIVE);
    }
    for (String jar : Settings.CONTAINER_JARS.in(configuration)) {
      String name = "jars/" + new Path(jar).getName();
      localize(name, jar, FILE);
      shippedJars.add(name);
    }
    for (String file : Settings.CONTAINER_FILES.in(configuration)) {
      localize("files/" + new Path(file).getName(), file, FILE);
    }
  }

  /** Puts the script that starts the JVMs where containers will get it. */
  public static void stageScript(StagingDirectory staging) throws IOException {
    try (InputStream script = requireNonNull(ContainerLaunch.class.getResourceAsStream(SCRIPT))) {
      staging.write(SCRIPT, script.readAllBytes());
    }
  }

  /** This process's tokens and keys, less those that belong to an ApplicationMaster alone. */
  public static Credentials credentialsToPassOn() throws IOException {
    // This is a copy, which the collection of its tokens writes through to.
    Credentials passed = UserGroupInformation.getCurrentUser().getCredentials();
    passed.getAllTokens().removeIf(token -> MASTER_TOKENS.contains(token.getKind().toString()));
    passed.getAllSecretKeys().stream()
        .filter(alias -> alias.toString().startsWith(MASTER_KEY_PREFIX))
        .forEach(passed::removeSecretKey);
    return passed;
  }

  public ContainerLaunchContext master(ApplicationSpec spec, Credentials credentials)
      throws IOException {
    long buffers = spec.runsInMaster() ? Settings.workerShape(configuration).bufferBytes() : 0;
    long memory = Settings.MASTER_MEMORY.in(configuration);
    // A master does too little work to repay the optimising compiler.
    return context(
        credentials,
        MASTER_CLASS,
        (memory - MASTER_OVERHEAD_BYTES) * 3 / 4,
        buffers + NETWORK_BUFFER_BYTES,
        2,
        C1_COMPILER);
  }

  /** With this process's tokens as they are now. */
  public ContainerLaunchContext worker() throws IOException {
    WorkerShape shape = Settings.workerShape(configuration);
    return context(
        credentialsToPassOn(),
        WORKER_CLASS,
        shape.heapBytes(),
        shape.bufferBytes() + NETWORK_BUFFER_BYTES,
        shape.cores(),
        C2_COMPILER);
  }

  private ContainerLaunchContext context(
      Credentials credentials,
      String mainClass,
      long heapBytes,
      long directBytes,
      int cores,
      int compiler)
      throws IOException {
    String logs = ApplicationConstants.LOG_DIR_EXPANSION_VAR;
    List<String> options =
        new ArrayList<>(
            List.of(
                "-Xmx" + (heapBytes >> 20) + "m",
                "-XX:MaxDirectMemorySize=" + (directBytes >> 20) + "m",
                "-XX:ActiveProcessorCount=" + cores,
                "-XX:TieredStopAtLevel=" + compiler,
                // Twenty times the usual, or optimising start-up code costs as much as running it.
                "-XX:Tier4InvocationThreshold=100000",
                "-XX:Tier4MinInvocationThreshold=12000",
                "-XX:Tier4CompileThreshold=300000",
                "-XX:Tier4BackEdgeThreshold=800000",
                // Loading Hadoop's classes would otherwise set off full collections.
                "-XX:MetaspaceSize=96m",
                "-XX:+ExitOnOutOfMemoryError",
                // The JVM's own reservations would by themselves fail YARN's virtual memory check.
                "-XX:CompressedClassSpaceSize=64m",
                "-XX:ReservedCodeCacheSize=64m",
                "-Xss512k",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "--add-exports=java.base/sun.net.dns=ALL-UNNAMED",
                "--add-exports=java.base/sun.net.util=ALL-UNNAMED",
                "--add-exports=java.security.jgss/sun.security.krb5=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + Environment.PWD.$$() + "/tmp",
                "-Dlog4j.configuration=io/evenkeel/common/launch/log4j.properties",
                "-Devenkeel.log.dir=" + logs));
    options.addAll(Settings.CONTAINER_JAVA_OPTIONS.in(configuration));
    // The JVM refuses to start with two collectors named.
    if (options.stream().noneMatch(COLLECTOR.asMatchPredicate())) {
      options.add("-XX:+UseSerialGC");
    }
    List<String> command = new ArrayList<>(List.of("exec", "/bin/sh", SCRIPT, java()));
    options.forEach(option -> command.add("'" + option + "'"));
    command.addAll(List.of("1>'" + logs + "/stdout'", "2>'" + logs + "/stderr'"));
    DataOutputBuffer tokens = new DataOutputBuffer();
    credentials.writeTokenStorageToStream(tokens);
    return ContainerLaunchContext.newInstance(
        files,
        environment(mainClass),
        command,
        null,
        ByteBuffer.wrap(tokens.getData(), 0, tokens.getLength()),
        acls(configuration));
  }

  /** A JDK's archive has one directory, whose name depends on the vendor. */
  private String java() {
    return files.containsKey(JAVA_DIRECTORY)
        ? JAVA_DIRECTORY + "/*/bin/java"
        : "'" + Environment.JAVA_HOME.$$() + "/bin/java'";
  }

  /** A relative {@code source} is in the staging directory. */
  private void localize(String name, String source, LocalResourceType type) throws IOException {
    Path given = new Path(source);
    Path path = given.isAbsolute() ? given : staging.file(source);
    // NodeManagers keep a user's private files from one application to the next.
    LocalResourceVisibility visibility = given.isAbsolute() ? PRIVATE : APPLICATION;
    // The nodes may not have the client's mount table.
    ResolvedPath stored = ResolvedPath.of(path.getFileSystem(configuration), path);
    FileStatus file = stored.fileSystem().getFileStatus(stored.path());
    URL url = URL.fromPath(file.getPath());
    long modified = file.getModificationTime();
    files.put(name, LocalResource.newInstance(url, type, visibility, file.getLen(), modified));
  }

  private Map<String, String> environment(String mainClass) {
    List<String> classpath = new ArrayList<>();
    // Relative, so that it is the same in every container, as class-data sharing needs.
    classpath.add(JAR_DIRECTORY + "/lib/*");
    classpath.addAll(
        List.of(
            configuration.getTrimmedStrings(
                YarnConfiguration.YARN_APPLICATION_CLASSPATH,
                YarnConfiguration.DEFAULT_YARN_CROSS_PLATFORM_APPLICATION_CLASSPATH)));
    classpath.addAll(shippedJars);
    classpath.addAll(Settings.CONTAINER_CLASSPATH.in(configuration));
    Map<String, String> environment = new TreeMap<>();
    environment.put(
        Environment.CLASSPATH.name(),
        String.join(ApplicationConstants.CLASS_PATH_SEPARATOR, classpath));
    environment.put("MALLOC_ARENA_MAX", "2");
    // Huge pages make large buffers cheaper to touch first. A glibc before 2.35 ignores this.
    environment.put("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1");
    environment.put("LC_ALL", "C.UTF-8");
    environment.put("EVENKEEL_MAIN_CLASS", mainClass);
    if (mainClass.equals(MASTER_CLASS) && ClassDataArchive.mayAdd(configuration)) {
      environment.put("EVENKEEL_RECORD_CLASSES", "1");
    }
    environment.putAll(variables());
    Settings.JAVA_HOME
        .in(configuration)
        .ifPresent(home -> environment.put(Environment.JAVA_HOME.name(), home));
    if (!UserGroupInformation.isSecurityEnabled()) {
      // Containers run as the NodeManager's account, and output must belong to the submitter.
      environment.put("HADOOP_USER_NAME", user);
    }
    return environment;
  }

  /** The variables that the user has set for containers. */
  private Map<String, String> variables() {
    Map<String, String> variables = Settings.CONTAINER_ENV.allIn(configuration);
    for (String name : variables.keySet()) {
      String key = Settings.CONTAINER_ENV.key().replace("*", name);
      if (!name.matches("[A-Za-z_]\\w*")) {
        throw new BadInputException(
            key + " does not end in a variable's name. Use letters, digits and underscores.");
      }
      if (name.equals(Environment.CLASSPATH.name())) {
        throw new BadInputException(
            "%s would hide Evenkeel and Hadoop. Add to the classpath with %s."
                .formatted(key, Settings.CONTAINER_CLASSPATH.key()));
      }
    }
    return variables;
  }

  /** Who may see and who may kill an application, beside its owner and YARN's administrators. */
  public static Map<ApplicationAccessType, String> acls(Configuration configuration) {
    return Map.of(
        ApplicationAccessType.VIEW_APP,
        acl(Settings.VIEW_USERS.in(configuration), Settings.VIEW_GROUPS.in(configuration)),
        ApplicationAccessType.MODIFY_APP,
        acl(Settings.MODIFY_USERS.in(configuration), Settings.MODIFY_GROUPS.in(configuration)));
  }

  /** Hadoop's form, in which a leading space matters, is too easy to get wrong in a setting. */
  private static String acl(List<String> users, List<String> groups) {
    return users.contains("*") ? "*" : String.join(",", users) + " " + String.join(",", groups);
  }
}
