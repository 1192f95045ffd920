package io.evenkeel.transfer.settings;

import io.evenkeel.common.settings.PortRange;
import io.evenkeel.common.settings.Setting;
import io.evenkeel.common.settings.ValueParsers;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The settings of exports and of the gateway. */
public final class TransferSettings {
  public static final Setting<PortRange> WORKER_PORTS =
      Setting.of("evenkeel.worker.data-ports", "PORTS", "0", PortRange::parse)
          .describedAs(
              "The ports at which workers may listen for clients that export: one for each worker"
                  + " on a node. 0 is any.");

  public static final Setting<Optional<Long>> BANDWIDTH =
      Setting.of(
              "evenkeel.export.bandwidth",
              "RATE",
              "unlimited",
              ValueParsers.unless("unlimited", ValueParsers::rate))
          .withOption("bandwidth")
          .describedAs("The most that a whole export may move in a second, such as 50m or 800k.");

  public static final Setting<Duration> STALL_TIMEOUT =
      Setting.positiveTime("evenkeel.export.stall-timeout", "2m")
          .describedAs(
              "A range of which no byte has come for this long is fetched from another worker.");

  public static final Setting<Boolean> CHECK_SPACE =
      Setting.of(
              "evenkeel.export.check-space",
              "BOOLEAN",
              "true",
              ValueParsers.oneOf(List.of("true", "false")).andThen(Boolean::valueOf))
          .describedAs(
              "Refuse an export that is larger than the free space. Turn it off for a file system"
                  + " that compresses.");

  public static final Setting<Boolean> SERVE_BY_RELAY =
      Setting.of(
              "evenkeel.serve.mode",
              "MODE",
              "redirect",
              ValueParsers.oneOf(List.of("redirect", "relay")).andThen("relay"::equals))
          .withOption("serve-mode")
          .describedAs(
              "redirect sends HTTP clients to a worker. With relay, for clients that cannot reach"
                  + " the workers, the master passes the bytes on.");

  public static final Setting<Optional<String>> SERVE_CERTIFICATE =
      Setting.text("evenkeel.serve.certificate", "FILE")
          .withOption("serve-certificate")
          .describedAs(
              "A local key store, with which downloads go by HTTPS and FTPS. Its password is read"
                  + " from EVENKEEL_KEYSTORE_PASSWORD.");

  public static final Setting<Duration> LINK_LIFETIME =
      Setting.positiveTime("evenkeel.serve.link-lifetime", "24h")
          .withOption("expires")
          .describedAs("How long a new link works.");

  public static final Setting<PortRange> SERVE_HTTP_PORTS =
      Setting.of("evenkeel.serve.http-ports", "PORTS", "0", PortRange::parse)
          .describedAs(
              "The ports at which a serving master may listen for HTTP clients. 0 is any.");

  public static final Setting<PortRange> SERVE_WORKER_PORTS =
      Setting.of("evenkeel.serve.worker-ports", "PORTS", "0", PortRange::parse)
          .describedAs(
              "The ports at which its workers may listen for HTTP clients: one for each worker on a"
                  + " node. 0 is any.");

  public static final Setting<PortRange> SERVE_FTP_PORTS =
      Setting.of("evenkeel.serve.ftp-ports", "PORTS", "0", PortRange::parse)
          .describedAs("The ports at which a serving master may listen for FTP clients. 0 is any.");

  public static final Setting<PortRange> SERVE_PASSIVE_PORTS =
      Setting.of("evenkeel.serve.ftp-passive-ports", "PORTS", "0", PortRange::parse)
          .describedAs(
              "The master's ports for FTP's data: one for each transfer that has yet to begin. 0 is"
                  + " any.");

  public static final Setting<Integer> SERVE_DOWNLOADS =
      Setting.of("evenkeel.serve.downloads", "N", "64", ValueParsers.integer(1, 128))
          .describedAs(
              "How many downloads each worker sends at once, and how many the master relays.");

  public static final Setting<Integer> SERVE_QUEUE =
      Setting.of("evenkeel.serve.queue", "N", "128", ValueParsers.integer(0, 1024))
          .describedAs("How many more may wait at each of them. Further ones are refused.");

  public static final Setting<Duration> SERVE_STALL_TIMEOUT =
      Setting.positiveTime("evenkeel.serve.stall-timeout", "5m")
          .describedAs(
              "A download whose client takes no bytes for this long is ended. While others wait, 10"
                  + " s is enough.");

  private TransferSettings() {}
}
