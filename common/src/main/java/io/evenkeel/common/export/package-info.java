/**
 * What both ends of a transfer share: file listings, CRCs and the protocol of the data port. Start
 * at {@link SendRequest} for the protocol and {@link Lister} for listings.
 */
package io.evenkeel.common.export;
