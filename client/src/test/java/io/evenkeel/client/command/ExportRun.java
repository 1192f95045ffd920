package io.evenkeel.client.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.evenkeel.appmaster.history.JobHistory;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.client.api.EvenkeelClient;
import io.evenkeel.client.cli.Command;
import io.evenkeel.client.cli.CommandSpec;
import io.evenkeel.client.cli.Interruption;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.Program;
import io.evenkeel.client.job.JobExecutor;
import io.evenkeel.client.job.RunningJob;
import io.evenkeel.client.local.LocalExecutor;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.lease.Lease;
import io.evenkeel.common.lease.LeaseRequest;
import io.evenkeel.common.lease.LeaseResponse;
import io.evenkeel.common.rpc.ByteSink;
import io.evenkeel.transfer.export.fetch.DataClient;
import io.evenkeel.transfer.protocol.SendRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** An export, run in this JVM by the real command line, master and workers. */
public record ExportRun(int status, ByteArrayOutputStream out, String stderr) {
  /** Stands between the client and its workers. */
  public interface Meddler {
    void send(DataClient workers, Lease lease, SendRequest request, ByteSink answer)
        throws IOException;
  }

  public static ExportRun export(Object... words) {
    return run(new ExportCommand(), new ByteArrayOutputStream(), words);
  }

  public static ExportRun ls(Object... words) {
    return run(new LsCommand(), new ByteArrayOutputStream(), words);
  }

  public static ExportRun meddled(Meddler meddler, Object... words) {
    return meddledInto(new ByteArrayOutputStream(), meddler, words);
  }

  public static ExportRun meddledInto(ByteArrayOutputStream out, Meddler meddler, Object... words) {
    return run(
        new Command() {
          @Override
          public CommandSpec spec() {
            return new ExportCommand().spec();
          }

          @Override
          public void run(Invocation invocation) throws IOException {
            JobExecutor executor =
                new MeddledExecutor(new LocalExecutor(invocation.context()), meddler);
            try (EvenkeelClient client = new EvenkeelClient(invocation.context(), executor)) {
              ExportCommand.print(
                  client.export(ExportCommand.options(invocation), false, null), invocation);
            }
          }
        },
        out,
        words);
  }

  public ExportRun expect(int expected) {
    assertThat(status).as(stderr).isEqualTo(expected);
    return this;
  }

  public String stdout() {
    return out.toString(UTF_8);
  }

  public JsonNode json() throws IOException {
    return new ObjectMapper().readTree(stdout());
  }

  public long figure(String name) throws IOException {
    return json().required(name).asLong();
  }

  private static ExportRun run(Command command, ByteArrayOutputStream out, Object... words) {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    String[] line =
        Stream.concat(
                Stream.of(command.spec().name(), "--local", "-Devenkeel.workers=2"),
                Arrays.stream(words).map(Object::toString))
            .toArray(String[]::new);
    int status =
        new Program(
                List.of(command),
                new PrintStream(out, true, UTF_8),
                new PrintStream(err, true, UTF_8),
                new Interruption())
            .run(line);
    return new ExportRun(status, out, err.toString(UTF_8));
  }

  private record MeddledExecutor(JobExecutor real, Meddler meddler) implements JobExecutor {
    @Override
    public Capacity capacityFor(JobRequest request) throws IOException {
      return real.capacityFor(request);
    }

    @Override
    public RunningJob submit(String id, JobRequest request, boolean detached) throws IOException {
      return new MeddledJob(real.submit(id, request, detached), meddler);
    }

    @Override
    public void close() throws IOException {
      real.close();
    }
  }

  private record MeddledJob(RunningJob real, Meddler meddler) implements RunningJob {
    @Override
    public DataClient openDataClient() throws IOException {
      DataClient workers = real.openDataClient();
      return (lease, request, answer) -> meddler.send(workers, lease, request, answer);
    }

    @Override
    public String id() {
      return real.id();
    }

    @Override
    public String applicationId() {
      return real.applicationId();
    }

    @Override
    public JobStatus watch() throws IOException {
      return real.watch();
    }

    @Override
    public LeaseResponse exchange(LeaseRequest exchange) throws IOException {
      return real.exchange(exchange);
    }

    @Override
    public JobHistory history() throws IOException {
      return real.history();
    }

    @Override
    public JobStatus cancel() throws IOException {
      return real.cancel();
    }

    @Override
    public void conclude(JobStatus ending) throws IOException {
      real.conclude(ending);
    }
  }
}
