/**
 * The port for FTP clients, on Apache FtpServer. Start at {@link FtpListener}, and then {@link
 * FtpCommands}.
 */
package io.evenkeel.transfer.ftp;
