package io.evenkeel.appmaster.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.appmaster.status.ApplicationStatus;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.appmaster.status.WorkerStatus;
import io.evenkeel.common.service.MasterService;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** An application's status, for Prometheus. */
final class PrometheusMetrics {
  static final String TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

  private final MetricSnapshots.Builder snapshots = MetricSnapshots.builder();

  private PrometheusMetrics() {}

  static String of(ApplicationStatus status, List<MasterService.MetricSample> ofService)
      throws IOException {
    PrometheusMetrics metrics = new PrometheusMetrics();
    metrics.addApplication(status);
    metrics.addWorkers(status.workers());
    metrics.addJobs(status.jobs());
    ofService.forEach(metrics::add);
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    PrometheusTextFormatWriter.create().write(text, metrics.snapshots.build());
    return text.toString(UTF_8);
  }

  private void addApplication(ApplicationStatus status) {
    var application = new Family<>(List.of(status), each -> Labels.EMPTY);
    application.gauge("workers", "Registered workers.", each -> each.workers().size());
    application.gauge("workers_wanted", "Workers asked for.", ApplicationStatus::wantedWorkers);
    application.gauge(
        "entropy", "Entropy of the workers' loads, in nats.", ApplicationStatus::entropy);
    application.gauge("evenness", "Entropy over its maximum.", ApplicationStatus::evenness);
    application.gauge("efficiency", "Mean load over the largest.", ApplicationStatus::efficiency);
    new Family<>(List.of(JobState.values()), state -> Labels.of("state", state.word()))
        .gauge(
            "jobs",
            "Running jobs and the latest that ended.",
            state -> (double) status.jobs().stream().filter(job -> job.state() == state).count());
  }

  private void addWorkers(List<WorkerStatus> all) {
    var workers = new Family<>(all, each -> Labels.of("worker", each.id(), "host", each.host()));
    workers.gauge("worker_load_seconds", "Predicted time for its work.", WorkerStatus::loadSeconds);
    workers.gauge("worker_tasks", "Tasks queued or running.", each -> (double) each.tasks());
    workers.gauge("worker_speed", "Relative to the average worker.", WorkerStatus::speed);
    workers.gauge("worker_weight", "Capacity for transfers.", each -> each.transferLoad().weight());
    workers.gauge(
        "worker_real_load",
        "What transfers are ranked by.",
        each -> each.transferLoad().realLoad());
    workers.gauge("worker_cpu_ratio", "Its node's processor use.", each -> each.node().cpu());
    workers.gauge("worker_memory_ratio", "Its node's memory use.", each -> each.node().memory());
    workers.gauge("worker_network_ratio", "Its node's network use.", each -> each.node().network());
    workers.gauge("worker_disk_ratio", "Its node's disk use.", each -> each.node().disk());
    workers.gauge("worker_connections", "Open transfers.", each -> each.node().connections());
    workers.gauge(
        "worker_sent_bytes_per_second",
        "What it is sending.",
        each -> each.node().bytesPerSecond());
  }

  private void addJobs(List<JobStatus> all) {
    // Not "job", which Prometheus keeps for the name of the scrape.
    var jobs = new Family<>(all, each -> Labels.of("job_id", each.id()));
    jobs.gauge("job_progress_ratio", "The share that is done.", JobStatus::progress);
    jobs.gauge("job_duration_seconds", "Since it was planned.", JobStatus::seconds);
    jobs.counter(
        "job_migrations", "Tasks and parts of tasks moved.", each -> (double) each.migrations());
    jobs.counter(
        "job_retries", "Attempts that failed or were lost.", each -> (double) each.retries());
  }

  private void add(MasterService.MetricSample metric) {
    var one = new Family<>(List.of(metric), each -> Labels.EMPTY);
    if (metric.counter()) {
      one.counter(metric.name(), metric.help(), MasterService.MetricSample::value);
    } else {
      one.gauge(metric.name(), metric.help(), MasterService.MetricSample::value);
    }
  }

  /** Metrics that have one series for each of the same subjects. */
  private final class Family<T> {
    private final List<T> subjects;
    private final Function<T, Labels> labels;

    Family(List<T> subjects, Function<T, Labels> labels) {
      this.subjects = subjects;
      this.labels = labels;
    }

    void gauge(String name, String help, ToDoubleFunction<T> value) {
      var gauge = GaugeSnapshot.builder().name("evenkeel_" + name).help(help);
      for (T subject : subjects) {
        gauge.dataPoint(
            GaugeDataPointSnapshot.builder()
                .labels(labels.apply(subject))
                .value(value.applyAsDouble(subject))
                .build());
      }
      snapshots.metricSnapshot(gauge.build());
    }

    void counter(String name, String help, ToDoubleFunction<T> value) {
      var counter = CounterSnapshot.builder().name("evenkeel_" + name).help(help);
      for (T subject : subjects) {
        counter.dataPoint(
            CounterDataPointSnapshot.builder()
                .labels(labels.apply(subject))
                .value(value.applyAsDouble(subject))
                .build());
      }
      snapshots.metricSnapshot(counter.build());
    }
  }
}
