package io.evenkeel.common;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Pools of daemon threads that take no room while there is nothing to do. */
public final class Threads {
  private static final long IDLE_SECONDS = 5;

  private Threads() {}

  /** Runs at most {@code threads} tasks at once, and refuses more than {@code waiting} others. */
  public static ThreadPoolExecutor pool(String name, int threads, int waiting) {
    AtomicInteger count = new AtomicInteger();
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(waiting),
            task -> daemon(name + "-" + count.incrementAndGet(), task));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  /** For callers that bound their own tasks. */
  public static ThreadPoolExecutor pool(String name, int threads) {
    return pool(name, threads, Integer.MAX_VALUE);
  }

  /** A thread that has not been started. */
  public static Thread daemon(String name, Runnable task) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    return thread;
  }
}
