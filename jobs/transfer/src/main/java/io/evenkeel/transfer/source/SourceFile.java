package io.evenkeel.transfer.source;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.files.FileSystems;
import java.net.URI;
import java.nio.ByteBuffer;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * One version of a file to export.
 *
 * @param inode 0 where the file system has none
 * @param length for an open file, the bytes that readers could see
 * @param open whether it was still being written
 * @param striped whether it is erasure-coded
 */
public record SourceFile(
    @JsonProperty("path") URI path,
    @JsonProperty("inode") long inode,
    @JsonProperty("length") long length,
    @JsonProperty("modifiedNanos") long modifiedNanos,
    @JsonProperty("etag") @Nullable String etag,
    @JsonProperty("open") boolean open,
    @JsonProperty("encrypted") boolean encrypted,
    @JsonProperty("striped") boolean striped) {

  /** Differs between any two versions of a file. */
  public String version() {
    // An object store may give one object different times in a listing and on its own.
    return length + ":" + (etag != null ? etag : inode + ":" + modifiedNanos);
  }

  /** A short name for the version, which reveals nothing of it. */
  public long versionDigest() {
    return ByteBuffer.wrap(DigestUtils.sha256(version())).getLong();
  }

  /** Whether this version's bytes are still those at its path. An open file may have grown. */
  public boolean isUnchangedIn(SourceFile now) {
    return open
        ? inode == now.inode && (modifiedNanos == now.modifiedNanos || length <= now.length)
        : version().equals(now.version());
  }

  /** HDFS has none for an open file, and that of an encrypted one covers the ciphertext. */
  public boolean mayHaveChecksum() {
    return !open && !encrypted && !FileSystems.isLocal(path);
  }

  /** Whether a worker has to decode or decrypt it, which costs more than a read. */
  public boolean decoded() {
    return striped || encrypted;
  }

  public SourceFile withLength(long visible) {
    return new SourceFile(path, inode, visible, modifiedNanos, etag, open, encrypted, striped);
  }

  public String display() {
    return FileSystems.display(path);
  }
}
