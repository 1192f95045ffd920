package io.evenkeel.container;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.common.work.CommandWork;
import io.evenkeel.common.work.FormatWork;
import io.evenkeel.common.work.GenerateWork;
import io.evenkeel.common.work.GramSumWork;
import io.evenkeel.common.work.GramWork;
import io.evenkeel.common.work.LengthWork;
import io.evenkeel.common.work.SegmentWork;
import io.evenkeel.common.work.SiftWork;
import io.evenkeel.common.work.SparseWork;
import io.evenkeel.common.work.StripeWork;
import io.evenkeel.common.work.SumWork;
import io.evenkeel.common.work.TaskResult;
import io.evenkeel.common.work.Work;
import io.evenkeel.container.format.FormatRunner;
import io.evenkeel.container.generate.GenerateRunner;
import io.evenkeel.container.kernel.Kernel;
import io.evenkeel.container.multiply.MultiplyRunner;
import io.evenkeel.container.multiply.SumRunner;
import io.evenkeel.container.run.CommandRunner;
import io.evenkeel.container.task.RunningAttempt;
import io.evenkeel.container.task.TaskRunner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;

/** One worker's runners, for every kind of work. */
public final class Runners implements TaskRunner, AutoCloseable {
  private final MultiplyRunner multiply;
  private final SumRunner sum;
  private final GenerateRunner generate;
  private final FormatRunner formats;
  private final CommandRunner commands;

  /**
   * Allocates nothing large, and asks for the kernel only when there is something to multiply.
   *
   * @param localScratch a directory for temporary files, made when first needed
   */
  public Runners(
      FileSystems fileSystems, WorkerShape shape, Supplier<Kernel> kernel, Path localScratch) {
    this.multiply = new MultiplyRunner(fileSystems, shape, kernel, localScratch);
    this.sum = new SumRunner(fileSystems);
    this.generate = new GenerateRunner(fileSystems);
    this.formats = new FormatRunner(fileSystems, localScratch);
    this.commands = new CommandRunner(fileSystems, shape, localScratch);
  }

  @Override
  public synchronized TaskResult run(Work work, RunningAttempt attempt) throws IOException {
    if (work instanceof StripeWork stripe) {
      return multiply.run(stripe, attempt);
    }
    if (work instanceof SegmentWork segment) {
      return multiply.run(segment, attempt);
    }
    if (work instanceof SiftWork sift) {
      return multiply.run(sift, attempt);
    }
    if (work instanceof GramWork gram) {
      return multiply.run(gram, attempt);
    }
    if (work instanceof GramSumWork cells) {
      return multiply.run(cells, attempt);
    }
    if (work instanceof SparseWork sparse) {
      return multiply.run(sparse, attempt);
    }
    if (work instanceof LengthWork lengths) {
      return multiply.run(lengths, attempt);
    }
    if (work instanceof SumWork partials) {
      return sum.run(partials, attempt);
    }
    if (work instanceof GenerateWork random) {
      return generate.run(random, attempt);
    }
    if (work instanceof FormatWork format) {
      return formats.run(format, attempt);
    }
    if (work instanceof CommandWork command) {
      return commands.run(command, attempt);
    }
    throw new IllegalArgumentException("No runner for " + work);
  }

  /** Frees the buffers. It waits for a running attempt to end, so cancel that first. */
  @Override
  public synchronized void close() {
    multiply.close();
    commands.close();
  }
}
