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
import java.io.OutputStream;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a pod wrote, from its kubelet by way of the API server. */
public final class PodOutput {
  private static final Pattern PLACE = Pattern.compile("pod:([^#]+)#(.+)");
  private static final int UID_SHOWN = 8;
  private static final int BAD_REQUEST = 400;

  /** The API has no offset, so each read costs all that comes before it, and there must be few. */
  private static final int SMALLEST_PART = 4 << 20;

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
    Optional<Pod> pod = podOf(outside, stored);
    if (pod.isEmpty()) {
      String place = stored.workdir();
      boolean wasPod =
          place == null
              ? outside.view.nodes.find(stored.attempt().node()).isPresent()
              : PLACE.matcher(place).matches();
      return wasPod ? Optional.of(new AgentMessage.Output(0, "", 0, true, null)) : Optional.empty();
    }
    return Optional.of(
        stream == OutputStreamName.STDOUT
            ? fetch(outside.api, pod.get(), offset, Math.max(limit, SMALLEST_PART))
            : new AgentMessage.Output(0, "", null));
  }

  /** Empty if there is no log to measure; a read then tells why. */
  public static OptionalLong length(
      Outside outside, StoredAttempt stored, OutputStreamName stream) {
    Optional<Pod> pod = podOf(outside, stored);
    if (pod.isEmpty() || stream != OutputStreamName.STDOUT) {
      return OptionalLong.empty();
    }
    try (InputStream log = outside.api.get(logOf(pod.get()))) {
      return OptionalLong.of(log.transferTo(OutputStream.nullOutputStream()));
    } catch (Api.Failed _) {
      return OptionalLong.empty();
    } catch (IOException failure) {
      throw unavailable(failure);
    }
  }

  private static Optional<Pod> podOf(Outside outside, StoredAttempt stored) {
    Matcher place = PLACE.matcher(Objects.requireNonNullElse(stored.workdir(), ""));
    if (!place.matches()) {
      return Optional.empty();
    }
    return outside
        .view
        .pods
        .find(place.group(1))
        .filter(
            pod ->
                pod.metadata().uid().startsWith(place.group(2))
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
      // So the API server answers for a container that is yet to start.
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
