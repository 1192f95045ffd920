package io.evenkeel.transfer.settings;

import io.evenkeel.common.settings.PortRange;
import io.evenkeel.common.settings.Setting;
import io.evenkeel.common.settings.ValueParsers;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The settings of exports and of the gateway. */
public final class TransferSettings {
  public static final Setting<PortRange> WORKER_PORTS =
      new Setting<>(
          "evenkeel.worker.data-ports",
          null,
          "PORTS",
          "0",
          PortRange::parse,
          "The ports at which workers may listen for clients that export: one for each worker on a"
              + " node. 0 is any.");

  public static final Setting<Optional<Long>> BANDWIDTH =
      new Setting<>(
          "evenkeel.export.bandwidth",
          "bandwidth",
          "RATE",
          "unlimited",
          ValueParsers.unless("unlimited", ValueParsers::rate),
          "The most that a whole export may move in a second, such as 50m or 800k.");

  public static final Setting<Duration> STALL_TIMEOUT =
      new Setting<>(
          "evenkeel.export.stall-timeout",
          null,
          "TIME",
          "2m",
          ValueParsers::timeOfASecondOrMore,
          "A range of which no byte has come for this long is fetched from another worker.");

  public static final Setting<Boolean> CHECK_SPACE =
      new Setting<>(
          "evenkeel.export.check-space",
          null,
          "BOOLEAN",
          "true",
          ValueParsers.oneOf(List.of("true", "false")).andThen(Boolean::valueOf),
          "Refuse an export that is larger than the free space. Turn it off for a file system that"
              + " compresses.");

  public static final Setting<Boolean> SERVE_BY_RELAY =
      new Setting<>(
          "evenkeel.serve.mode",
          "serve-mode",
          "MODE",
          "redirect",
          ValueParsers.oneOf(List.of("redirect", "relay")).andThen("relay"::equals),
          "redirect sends HTTP clients to a worker. With relay, for clients that cannot reach the"
              + " workers, the master passes the bytes on.");

  public static final Setting<Optional<String>> SERVE_CERTIFICATE =
      new Setting<>(
          "evenkeel.serve.certificate",
          "serve-certificate",
          "FILE",
          "",
          ValueParsers.unless("", Function.identity()),
          "A local key store, with which downloads go by HTTPS and FTPS. Its password is read from"
              + " EVENKEEL_KEYSTORE_PASSWORD.");

  public static final Setting<Duration> LINK_LIFETIME =
      new Setting<>(
          "evenkeel.serve.link-lifetime",
          "expires",
          "TIME",
          "24h",
          ValueParsers::timeOfASecondOrMore,
          "How long a new link works.");

  public static final Setting<PortRange> SERVE_HTTP_PORTS =
      new Setting<>(
          "evenkeel.serve.http-ports",
          null,
          "PORTS",
          "0",
          PortRange::parse,
          "The ports at which a serving master may listen for HTTP clients. 0 is any.");

  public static final Setting<PortRange> SERVE_WORKER_PORTS =
      new Setting<>(
          "evenkeel.serve.worker-ports",
          null,
          "PORTS",
          "0",
          PortRange::parse,
          "The ports at which its workers may listen for HTTP clients: one for each worker on a"
              + " node. 0 is any.");

  public static final Setting<PortRange> SERVE_FTP_PORTS =
      new Setting<>(
          "evenkeel.serve.ftp-ports",
          null,
          "PORTS",
          "0",
          PortRange::parse,
          "The ports at which a serving master may listen for FTP clients. 0 is any.");

  public static final Setting<PortRange> SERVE_PASSIVE_PORTS =
      new Setting<>(
          "evenkeel.serve.ftp-passive-ports",
          null,
          "PORTS",
          "0",
          PortRange::parse,
          "The master's ports for FTP's data: one for each transfer that has yet to begin. 0 is"
              + " any.");

  public static final Setting<Integer> SERVE_DOWNLOADS =
      new Setting<>(
          "evenkeel.serve.downloads",
          null,
          "N",
          "64",
          ValueParsers.integer(1, 128),
          "How many downloads each worker sends at once, and how many the master relays.");

  public static final Setting<Integer> SERVE_QUEUE =
      new Setting<>(
          "evenkeel.serve.queue",
          null,
          "N",
          "128",
          ValueParsers.integer(0, 1024),
          "How many more may wait at each of them. Further ones are refused.");

  public static final Setting<Duration> SERVE_STALL_TIMEOUT =
      new Setting<>(
          "evenkeel.serve.stall-timeout",
          null,
          "TIME",
          "5m",
          ValueParsers::timeOfASecondOrMore,
          "A download whose client takes no bytes for this long is ended. While others wait, 10 s"
              + " is enough.");

  private TransferSettings() {}

  public static List<Setting<?>> all() {
    return List.of(
        WORKER_PORTS,
        BANDWIDTH,
        STALL_TIMEOUT,
        CHECK_SPACE,
        SERVE_BY_RELAY,
        SERVE_CERTIFICATE,
        LINK_LIFETIME,
        SERVE_HTTP_PORTS,
        SERVE_WORKER_PORTS,
        SERVE_FTP_PORTS,
        SERVE_PASSIVE_PORTS,
        SERVE_DOWNLOADS,
        SERVE_QUEUE,
        SERVE_STALL_TIMEOUT);
  }
}
