package dev.candor.kubernetes.mirror;

import dev.candor.kubernetes.api.Api;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.server.loop.Unavailable;
import dev.candor.store.StoredAttempt;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a pod wrote, from its kubelet by way of the API server. */
public final class PodOutput {
  private static final Pattern PLACE = Pattern.compile("pod:([^#]+)#(.+)");
  private static final int UID_SHOWN = 8;
  private static final int BAD_REQUEST = 400;

  private PodOutput() {}

  /** Where an attempt ran. A pod's name may be used again, so the start of its uid goes with it. */
  static String place(Pod pod) {
    String uid = pod.metadata().uid();
    return "pod:"
        + pod.metadata().key()
        + "#"
        + uid.substring(0, Math.min(uid.length(), UID_SHOWN));
  }

  /** Empty if the attempt is an agent's. Kubernetes keeps one log, which is given as stdout. */
  public static Optional<AgentMessage.Output> read(
      Outside outside, StoredAttempt stored, OutputStreamName stream, long offset, int limit) {
    Matcher place = PLACE.matcher(Objects.requireNonNullElse(stored.workdir(), ""));
    if (!place.matches()) {
      return outside
          .view
          .nodes
          .find(stored.attempt().node())
          .filter(_ -> stored.workdir() == null)
          .map(_ -> unknown());
    }
    Pod pod =
        outside
            .view
            .pods
            .find(place.group(1))
            .filter(
                found ->
                    found.metadata().uid().startsWith(place.group(2))
                        && found.spec().nodeName().equals(stored.attempt().node()))
            .orElse(null);
    if (pod == null) {
      return Optional.of(unknown());
    }
    return Optional.of(
        stream == OutputStreamName.STDOUT
            ? fetch(outside.api, pod, offset, limit)
            : new AgentMessage.Output(0, "", null));
  }

  private static AgentMessage.Output unknown() {
    return new AgentMessage.Output(0, "", 0, true, null);
  }

  /** The API has no offset, so what comes before it is read and dropped. */
  private static AgentMessage.Output fetch(Api api, Pod pod, long offset, int limit) {
    String query =
        "/log?container="
            + pod.spec().containers().getFirst().name()
            + "&limitBytes="
            + (Math.min(offset, Long.MAX_VALUE - limit) + limit);
    try (InputStream log = api.get(pod.path() + query)) {
      log.skipNBytes(offset);
      return new AgentMessage.Output(
          0, Base64.getEncoder().encodeToString(log.readNBytes(limit)), null);
    } catch (EOFException _) {
      return new AgentMessage.Output(0, "", null);
    } catch (Api.Failed failed) {
      // So the API server answers for a container that is yet to start.
      return new AgentMessage.Output(
          0, "", failed.status() == BAD_REQUEST ? null : failed.getMessage());
    } catch (IOException failure) {
      throw new Unavailable(
          "the output is in Kubernetes, which does not answer (%s); try again"
              .formatted(Api.describe(failure)));
    }
  }
}
