package dev.candor.kubernetes.inside;

import dev.candor.kubernetes.api.Api;
import dev.candor.kubernetes.api.Channels;
import dev.candor.kubernetes.objects.KubeJson;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.step.StepMessage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Runs commands in the pod of a submitted task, as {@code kubectl exec} does. */
public record Exec(Api api, Pod pod) {
  static final int STATUS = 3;

  /** The first with a way to end stdin. Kubernetes has it from 1.30 on. */
  private static final String PROTOCOL = "v5.channel.k8s.io";

  private static final Duration PATIENCE = Duration.ofSeconds(20);

  Channels open(List<String> command, String streams) throws IOException, InterruptedException {
    if (!pod.spec().shareProcessNamespace()) {
      throw new IOException("an earlier version made its pod, so it can only be stopped");
    }
    return api.open(
        pod.path()
            + "/exec?container="
            + pod.spec().containers().getFirst().name()
            + "&"
            + streams
            + command.stream()
                .map(word -> "&command=" + URLEncoder.encode(word, StandardCharsets.UTF_8))
                .collect(Collectors.joining()),
        PROTOCOL);
  }

  /** Waits for the command, and returns why it failed if it did. */
  public Optional<String> run(List<String> command) {
    try (Channels channels = open(command, "stderr=true")) {
      ByteArrayOutputStream status = new ByteArrayOutputStream();
      for (Channels.Piece piece = channels.receive(PATIENCE);
          piece != null && !piece.isLast();
          piece = channels.receive(PATIENCE)) {
        if (piece.channel() == STATUS) {
          status.writeBytes(piece.bytes());
        }
      }
      StepMessage.Ended end = end(status.toByteArray());
      return end.shellCode() == 0
          ? Optional.empty()
          : Optional.ofNullable(end.message())
              .or(() -> Optional.of("the sh in its pod ended with " + end.shellCode()));
    } catch (IOException failure) {
      return Optional.of(Api.describe(failure));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return Optional.of("the server is stopping");
    }
  }

  /** By all that has come on {@link #STATUS}. */
  static StepMessage.Ended end(byte[] status) {
    JsonNode said;
    try {
      said = KubeJson.MAPPER.readValue(status, JsonNode.class);
    } catch (JacksonException _) {
      return StepMessage.Ended.because("the connection to its pod was lost");
    }
    if (said.path("status").asString("").equals("Success")) {
      return new StepMessage.Ended(0, null, null);
    }
    if (said.path("reason").asString("").equals("NonZeroExitCode")) {
      return new StepMessage.Ended(said.at("/details/causes/0/message").asInt(1), null, null);
    }
    String message = said.path("message").asString("");
    return StepMessage.Ended.because(
        message.contains("executable file not found")
            ? "its image has no sh, which steps and signals need in a pod"
            : Channels.excerpt(message));
  }
}
