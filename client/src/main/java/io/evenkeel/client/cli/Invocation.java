package io.evenkeel.client.cli;

import io.evenkeel.client.job.ClientContext;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.settings.Setting;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** Everything that one run of a command works with. */
public record Invocation(
    Arguments arguments, ClientContext context, Console console, Interruption interruption) {
  public FileSystems fileSystems() {
    return context.fileSystems();
  }

  public <T> T setting(Setting<T> setting) {
    return context.setting(setting);
  }

  public URI resolve(String path) throws IOException {
    return context.resolve(path);
  }

  public List<URI> resolve(List<String> paths) throws IOException {
    List<URI> resolved = new ArrayList<>();
    for (String path : paths) {
      resolved.add(resolve(path));
    }
    return resolved;
  }
}
