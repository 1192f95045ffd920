package io.evenkeel.transfer.ftp;

import io.evenkeel.common.settings.PortRange;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/** Where an FTP listener opens its data connections, and how it encrypts them if it does. */
record FtpDataConfig(PortRange passivePorts, Optional<SSLContext> tls) {}
