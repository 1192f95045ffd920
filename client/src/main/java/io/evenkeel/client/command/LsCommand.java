package io.evenkeel.client.command;

import io.evenkeel.client.cli.Command;
import io.evenkeel.client.cli.CommandSpec;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.SharedOptions;
import io.evenkeel.client.report.TextTable;
import io.evenkeel.transfer.source.SourceEntry;
import io.evenkeel.transfer.source.SourceLister;
import java.io.IOException;
import java.net.URI;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.fs.permission.FsPermission;

/** {@code ls PATH}. */
public final class LsCommand implements Command {
  @Override
  public CommandSpec spec() {
    return new CommandSpec(
        "ls",
        List.of("PATH"),
        "List a directory, a file or a glob.",
        "With --app the application's master makes the listing, and otherwise this process does."
            + " Times are in UTC.",
        List.of("ls /data", "ls '/logs/2025-*' --json"),
        SharedOptions.forControl(SharedOptions.LOCAL));
  }

  @Override
  public void run(Invocation invocation) throws IOException {
    URI path = invocation.resolve(invocation.arguments().operands().get(0));
    List<SourceEntry> entries = new ArrayList<>();
    String application = invocation.arguments().value(SharedOptions.APP).orElse(null);
    // A listing is no job, so an application of any release may give it.
    if (application != null && !invocation.arguments().has(SharedOptions.LOCAL)) {
      invocation.application().list(path, entries::add);
    } else {
      // For its refusals and its notice: this process makes the listing either way.
      invocation.chooseLocal();
      new SourceLister(invocation.fileSystems()).listMatches(path, entries::add);
    }
    TextTable<SourceEntry> table =
        new TextTable<>(entries)
            .column("MODE", LsCommand::mode)
            .column("OWNER", entry -> entry.attributes().owner())
            .column("GROUP", entry -> entry.attributes().group())
            .column("BYTES", SourceEntry::length)
            .column("MODIFIED", entry -> entry.modified().truncatedTo(ChronoUnit.SECONDS))
            .column("PATH", entry -> entry.path().getPath());
    invocation.console().note("entries", entries.stream().map(LsCommand::json).toList());
    invocation.console().succeeded(application, entries.isEmpty() ? List.of() : table.lines());
  }

  private static String mode(SourceEntry entry) {
    return (entry.directory() ? "d" : entry.kind() == SourceEntry.Kind.FILE ? "-" : "?")
        + new FsPermission((short) entry.attributes().mode());
  }

  private static Map<String, Object> json(SourceEntry entry) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("name", entry.name());
    json.put("path", entry.path().getPath());
    json.put("type", entry.kind().word());
    json.put("bytes", entry.length());
    json.put("modified", entry.modified().toString());
    json.put("mode", String.format(Locale.ROOT, "%04o", entry.attributes().mode()));
    json.put("owner", entry.attributes().owner());
    json.put("group", entry.attributes().group());
    return json;
  }
}
