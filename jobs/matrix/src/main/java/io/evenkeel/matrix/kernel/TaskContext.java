package io.evenkeel.matrix.kernel;

import io.evenkeel.common.Threads;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.WorkerContext;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;

/** The kernel, threads and buffers that a worker lends to each of its attempts at a product. */
public final class TaskContext implements WorkerContext.Resource {

  private final WorkerContext worker;
  private final Kernel kernel;
  private final KernelThreads threads;
  private final BufferPool buffers;
  private final ExecutorService readAhead = Threads.pool("evenkeel-read-ahead", 1);

  public TaskContext(WorkerContext worker, Kernel kernel) {
    this.worker = worker;
    this.kernel = kernel;
    this.threads = new KernelThreads(worker.shape().cores());
    this.buffers = BufferPool.of(worker);
  }

  /** A worker's one context, which is made at first use. */
  public static TaskContext of(WorkerContext worker) {
    return worker.resource(
        TaskContext.class, owner -> new TaskContext(owner, Kernels.load(owner.cacheDirectory())));
  }

  public FileSystems fileSystems() {
    return worker.fileSystems();
  }

  /** For temporary local files. */
  public Path scratch() {
    return worker.scratchDirectory();
  }

  public Kernel kernel() {
    return kernel;
  }

  /** The first call loads their library. */
  public SearchKernels searchKernels() {
    return worker.resource(
        SearchKernels.class, owner -> Kernels.loadForSearch(owner.cacheDirectory()));
  }

  public KernelThreads threads() {
    return threads;
  }

  /** One thread, for reading beside the arithmetic. */
  public Executor readAhead() {
    return readAhead;
  }

  public BufferPool buffers() {
    return buffers;
  }

  /** As {@link BufferPool#reserve}. */
  public List<ByteBuffer> reserve(long... sizes) throws IOException {
    return buffers.reserve(kernel, sizes);
  }

  @Override
  public void close() {
    readAhead.shutdown();
    threads.close();
  }
}
