package dev.candor.kubernetes;

import static java.util.Objects.requireNonNull;

import dev.candor.kubernetes.api.Access;
import dev.candor.kubernetes.inside.TaskPods;
import dev.candor.kubernetes.logs.LogCopies;
import dev.candor.kubernetes.logs.PodLogs;
import dev.candor.kubernetes.mirror.ClusterMirror;
import dev.candor.kubernetes.mirror.Host;
import dev.candor.kubernetes.mirror.KubernetesClients;
import dev.candor.kubernetes.mirror.Patience;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.model.step.StepLine;
import dev.candor.model.step.StepMessage;
import dev.candor.model.task.TaskSignal;
import dev.candor.model.text.FileErrors;
import dev.candor.scheduler.Scheduler;
import dev.candor.server.StartFailure;
import dev.candor.server.loop.DecisionLoop;
import dev.candor.server.loop.Orchestrator;
import dev.candor.store.Loaded;
import dev.candor.store.Store;
import dev.candor.store.StoredAttempt;
import dev.candor.store.Write;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has a server schedule the pods of one Kubernetes cluster. */
public final class Kubernetes implements Orchestrator {

  private static final Logger LOG = LoggerFactory.getLogger(Kubernetes.class);

  private final KubernetesClients clients;
  private @Nullable Host host;
  private @Nullable ClusterMirror mirror;

  /** The namespace is that of the pods made for submitted tasks; null for that of the access. */
  public Kubernetes(Access access, @Nullable String namespace) {
    this(access, namespace, Patience.USUAL);
  }

  Kubernetes(Access access, @Nullable String namespace, Patience patience) {
    this.clients =
        new KubernetesClients(
            access, Objects.requireNonNullElse(namespace, access.namespace()), patience);
  }

  @Override
  public void start(
      DecisionLoop loop, Store store, Path folder, LogKeeper keeper, BooleanSupplier leads) {
    try {
      host = new Host(loop, store, new LogCopies(clients.api, clients.view, folder), keeper, leads);
    } catch (IOException failure) {
      throw new StartFailure(
          "cannot use %s (%s); fix that, or delete it"
              .formatted(folder, FileErrors.describe(failure)));
    }
    clients
        .view
        .start()
        .ifPresent(
            trouble -> {
              throw new StartFailure(
                  "cannot read from Kubernetes at %s (%s); check its address, and that the account has the role in deploy/kubernetes"
                      .formatted(clients.api.server(), trouble));
            });
    LOG.info(
        "scheduling the pods with schedulerName {} at {}", Pod.SCHEDULER, clients.api.server());
  }

  @Override
  public Mirror mirror(Loaded loaded, Scheduler scheduler, Consumer<Write> writes) {
    dropped();

    ClusterMirror made =
        new ClusterMirror(clients, loaded, scheduler, writes, requireNonNull(host));
    mirror = made;
    clients.view.follow(made);
    return made;
  }

  @Override
  public void dropped() {
    clients.view.follow(null);
    if (mirror != null) {
      mirror.end();
      mirror = null;
    }
  }

  @Override
  public Optional<AgentMessage.Output> readOutput(
      StoredAttempt attempt, OutputStreamName stream, long offset, int limit) {
    return logs().read(attempt, stream, offset, limit);
  }

  @Override
  public OptionalLong outputLength(StoredAttempt attempt, OutputStreamName stream) {
    return logs().length(attempt, stream);
  }

  @Override
  public List<String> signal(List<Attempt> attempts, TaskSignal signal) {
    return taskPods().signal(attempts, signal);
  }

  @Override
  public StepLine openStep(
      String id, AttemptId attempt, StepMessage.Open open, Consumer<StepMessage> listener) {
    return taskPods().openStep(id, attempt, open, listener);
  }

  private PodLogs logs() {
    return new PodLogs(clients.api, clients.view, requireNonNull(host).logs());
  }

  private TaskPods taskPods() {
    return new TaskPods(clients.api, clients.view, requireNonNull(host).store());
  }

  @Override
  public void close() {
    if (host != null) {
      host.logs().close();
    }
    clients.close();
  }
}
