package io.evenkeel.common.job;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.json.KindResolver;
import io.evenkeel.common.settings.Setting;
import io.evenkeel.common.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Collectors;

/** The registry of the {@link JobType}s on the classpath, and of their {@link TaskType}s. */
public final class JobTypes {
  private static final List<JobType<?>> JOB_TYPES =
      ServiceLoader.load(JobType.class, JobType.class.getClassLoader()).stream()
          .<JobType<?>>map(ServiceLoader.Provider::get)
          .toList();

  private JobTypes() {}

  public static List<JobType<?>> all() {
    return JOB_TYPES;
  }

  /** The runtime's settings, and then those of each type. */
  public static List<Setting<?>> settings() {
    List<Setting<?>> settings = new ArrayList<>(Setting.declaredIn(Settings.class));
    JOB_TYPES.forEach(type -> settings.addAll(type.settings()));
    return settings;
  }

  @SuppressWarnings("unchecked") // The filter checks the class.
  public static <R extends JobRequest> JobType<R> of(R request) {
    return (JobType<R>)
        JOB_TYPES.stream()
            .filter(type -> type.requestClass().isInstance(request))
            .findFirst()
            .orElseThrow(
                () -> new IllegalArgumentException("No JobType for " + request.getClass()));
  }

  public static Job plan(JobRequest request, JobContext context) {
    return of(request).plan(request, context);
  }

  /** Runs an attempt with the runner of its work's type. */
  public static TaskResult run(Work work, RunningAttempt attempt, WorkerContext worker)
      throws IOException {
    TaskType<?> type = TaskTypes.BY_CLASS.get(work.getClass());
    return requireNonNull(type, () -> "No TaskType for " + work.getClass())
        .run(work, attempt, worker);
  }

  /** Loads the native code of every type, and describes the first. */
  public static KernelInfo loadKernels(Path cacheDirectory) {
    List<KernelInfo> loaded =
        JOB_TYPES.stream().flatMap(type -> type.loadKernel(cacheDirectory).stream()).toList();
    return loaded.isEmpty() ? KernelInfo.NONE : loaded.get(0);
  }

  /** Apart, so that a client that only submits a job loads no runner. */
  private static final class TaskTypes {
    static final Map<Class<?>, TaskType<?>> BY_CLASS =
        JOB_TYPES.stream()
            .flatMap(type -> type.taskTypes().stream())
            .distinct()
            .collect(Collectors.toUnmodifiableMap(TaskType::workClass, type -> type));
  }

  /** Names requests in JSON. */
  static final class RequestKinds extends KindResolver {
    RequestKinds() {
      super(
          JOB_TYPES.stream().collect(Collectors.toMap(JobType::name, JobType::requestClass)),
          RequestReference.class);
    }
  }

  /** Names works in JSON. */
  static final class WorkKinds extends KindResolver {
    WorkKinds() {
      super(
          TaskTypes.BY_CLASS.values().stream()
              .collect(Collectors.toMap(TaskType::name, TaskType::workClass)),
          WorkReference.class);
    }
  }
}
