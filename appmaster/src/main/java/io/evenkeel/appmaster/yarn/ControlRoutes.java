package io.evenkeel.appmaster.yarn;

import io.evenkeel.appmaster.master.ClientRoutes;
import io.evenkeel.appmaster.master.Master;
import io.evenkeel.appmaster.schedule.Scheduler;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.rpc.Route;
import io.evenkeel.common.rpc.Routes;
import io.evenkeel.common.rpc.WorkerRoutes;
import io.evenkeel.common.service.EventLoop;
import java.util.concurrent.CompletableFuture;

/** Connects the calls of clients and workers to the master. */
final class ControlRoutes {
  private ControlRoutes() {}

  static Routes of(
      Master master,
      Scheduler scheduler,
      PendingOrders mailboxes,
      DelegationTokenManager tokens,
      EventLoop loop,
      boolean standing,
      Runnable stop) {
    Route.Empty nothing = new Route.Empty();
    return new Routes()
        .add(
            ClientRoutes.SUBMIT,
            job -> {
              if (!standing) {
                throw new BadInputException(
                    "This application ends with its own job and takes no others. Make one that does"
                        + " with `evenkeel start`.");
              }
              return tokens.cover(job.request().paths()).thenCompose(covered -> master.submit(job));
            })
        .add(ClientRoutes.WATCH, watch -> master.watch(watch.id(), watch.waitMillis()))
        .add(ClientRoutes.CANCEL, job -> master.cancel(job.id()))
        .add(ClientRoutes.RECORD, job -> master.record(job.id()))
        .add(ClientRoutes.EXCHANGE, master::exchange)
        .add(ClientRoutes.STATUS, none -> master.status())
        .add(ClientRoutes.SCALE, scale -> master.scale(scale.workers()))
        .add(
            ClientRoutes.STOP,
            none -> {
              stop.run();
              return CompletableFuture.completedFuture(nothing);
            })
        .add(
            WorkerRoutes.REPORT,
            report -> {
              loop.execute(
                  () -> {
                    // A new master adopts only what a worker's first report lists.
                    if (scheduler.masterAttempt() == 1
                        || mailboxes.noteReport(report.worker().id())) {
                      scheduler.onReport(report);
                    }
                  });
              // Answering from the loop keeps each worker to one report in its queue.
              return loop.ask(() -> nothing);
            });
  }
}
