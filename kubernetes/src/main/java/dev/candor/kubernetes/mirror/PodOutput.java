package dev.candor.kubernetes.mirror;

import dev.candor.kubernetes.api.Api;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.pod.PodId;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.server.loop.Unavailable;
import dev.candor.store.StoredAttempt;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Base64;
import java.util.Optional;
import java.util.OptionalLong;

/** What a pod wrote, from its kubelet by way of the API server. */
public final class PodOutput {
  private static final int BAD_REQUEST = 400;

  /** The API has no offset, so each read costs all that comes before it, and there must be few. */
  private static final int SMALLEST_PART = 4 << 20;

  private PodOutput() {}

  /** Empty if the attempt is an agent's. Kubernetes keeps one log, which is given as stdout. */
  public static Optional<AgentMessage.Output> read(
      KubernetesClients clients,
      StoredAttempt stored,
      OutputStreamName stream,
      long offset,
      int limit) {
    Optional<Pod> pod = podOf(clients, stored);
    if (pod.isEmpty()) {
      boolean wasPod =
          stored.pod() != null
              || (stored.workdir() == null
                  && clients.view.nodes.find(stored.attempt().node()).isPresent());
      return wasPod ? Optional.of(new AgentMessage.Output(0, "", 0, true, null)) : Optional.empty();
    }
    return Optional.of(
        stream == OutputStreamName.STDOUT
            ? fetch(clients.api, pod.get(), offset, Math.max(limit, SMALLEST_PART))
            : new AgentMessage.Output(0, "", null));
  }

  /** Empty if there is no log to measure; a read then tells why. */
  public static OptionalLong length(
      KubernetesClients clients, StoredAttempt stored, OutputStreamName stream) {
    Optional<Pod> pod = podOf(clients, stored);
    if (pod.isEmpty() || stream != OutputStreamName.STDOUT) {
      return OptionalLong.empty();
    }
    try (InputStream log = clients.api.get(logOf(pod.get()))) {
      return OptionalLong.of(log.transferTo(OutputStream.nullOutputStream()));
    } catch (Api.Failed _) {
      return OptionalLong.empty();
    } catch (IOException failure) {
      throw unavailable(failure);
    }
  }

  private static Optional<Pod> podOf(KubernetesClients clients, StoredAttempt stored) {
    PodId id = stored.pod();
    if (id == null) {
      return Optional.empty();
    }
    return clients
        .view
        .pods
        .find(id.name())
        .filter(
            pod ->
                pod.metadata().uid().startsWith(id.uid())
                    && pod.spec().nodeName().equals(stored.attempt().node()));
  }

  private static String logOf(Pod pod) {
    return pod.path() + "/log?container=" + pod.spec().containers().getFirst().name();
  }

  private static AgentMessage.Output fetch(Api api, Pod pod, long offset, int limit) {
    long end = Math.min(offset, Long.MAX_VALUE - limit) + limit;
    try (InputStream log = api.get(logOf(pod) + "&limitBytes=" + end)) {
      log.skipNBytes(offset);
      return new AgentMessage.Output(
          0, Base64.getEncoder().encodeToString(log.readNBytes(limit)), null);
    } catch (EOFException _) {
      return new AgentMessage.Output(0, "", null);
    } catch (Api.Failed failed) {
      // The API server answers 400 for a container that is yet to start.
      return new AgentMessage.Output(
          0, "", failed.status() == BAD_REQUEST ? null : failed.getMessage());
    } catch (IOException failure) {
      throw unavailable(failure);
    }
  }

  private static Unavailable unavailable(IOException failure) {
    return new Unavailable(
        "the output is in Kubernetes, which does not answer (%s); try again"
            .formatted(Api.describe(failure)));
  }
}
