package dev.candor.kubernetes;

import static java.util.Objects.requireNonNull;

import dev.candor.kubernetes.api.Access;
import dev.candor.kubernetes.mirror.ClusterMirror;
import dev.candor.kubernetes.mirror.KubernetesClients;
import dev.candor.kubernetes.mirror.PodOutput;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.scheduler.Scheduler;
import dev.candor.server.StartFailure;
import dev.candor.server.loop.DecisionLoop;
import dev.candor.server.loop.Orchestrator;
import dev.candor.store.Loaded;
import dev.candor.store.Store;
import dev.candor.store.StoredAttempt;
import dev.candor.store.Write;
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
  private record Host(DecisionLoop loop, Store store, BooleanSupplier leads) {}

  private static final Logger LOG = LoggerFactory.getLogger(Kubernetes.class);

  private final KubernetesClients clients;
  private @Nullable Host host;
  private @Nullable ClusterMirror mirror;

  /** The namespace is that of the pods made for submitted tasks; null for that of the access. */
  public Kubernetes(Access access, @Nullable String namespace) {
    this.clients =
        new KubernetesClients(access, Objects.requireNonNullElse(namespace, access.namespace()));
  }

  @Override
  public void start(DecisionLoop loop, Store store, BooleanSupplier leads) {
    host = new Host(loop, store, leads);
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
    Host by = requireNonNull(host);
    ClusterMirror made =
        new ClusterMirror(clients, loaded, scheduler, writes, by.loop(), by.store(), by.leads());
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
    return PodOutput.read(clients, attempt, stream, offset, limit);
  }

  @Override
  public OptionalLong outputLength(StoredAttempt attempt, OutputStreamName stream) {
    return PodOutput.length(clients, attempt, stream);
  }

  @Override
  public void close() {
    clients.close();
  }
}
