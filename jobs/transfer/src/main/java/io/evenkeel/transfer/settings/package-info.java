/** The {@code evenkeel.export} and {@code evenkeel.serve} settings, in {@link TransferSettings}. */
package io.evenkeel.transfer.settings;
