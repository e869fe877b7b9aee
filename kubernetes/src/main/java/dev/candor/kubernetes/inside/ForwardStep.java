package dev.candor.kubernetes.inside;

import dev.candor.kubernetes.api.Api;
import dev.candor.kubernetes.api.Channels;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.step.StepMessage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.function.Consumer;

/** One connection to a port of a pod. */
final class ForwardStep extends PodStep {
  private static final String PROTOCOL = "v4.channel.k8s.io";
  private static final int DATA = 0;

  /** Each channel begins with the port's number. */
  private static final int PREAMBLE = 2;

  /**
   * Kubernetes cannot close half of a connection, so after the client's end the task has this long
   * for each answer.
   */
  private static final Duration LINGER = Duration.ofSeconds(30);

  private final Api api;
  private final int port;
  private volatile boolean inputEnded;

  ForwardStep(Api api, int port, Consumer<StepMessage> listener) {
    super(listener);
    this.api = api;
    this.port = port;
  }

  @Override
  StepMessage.Ended carry(Pod pod) throws IOException, InterruptedException {
    try (Channels channels = api.open(pod.path() + "/portforward?ports=" + port, PROTOCOL)) {
      started(channels);
      int[] unskipped = {PREAMBLE, PREAMBLE};
      while (true) {
        boolean lingers = inputEnded;
        Channels.Piece piece = channels.receive(lingers ? LINGER : BETWEEN_PINGS);
        if (piece == null) {
          if (lingers) {
            return new StepMessage.Ended(0, null, null);
          }
          continue;
        }
        if (piece.channel() == Channels.Piece.BROKEN) {
          return StepMessage.Ended.because("the connection to its pod was lost");
        }
        if (piece.isLast()) {
          tell(new StepMessage.Eof());
          return new StepMessage.Ended(0, null, null);
        }
        int channel = Math.min(piece.channel(), 1);
        int from = Math.min(unskipped[channel], piece.bytes().length);
        unskipped[channel] -= from;
        if (channel == DATA) {
          deliver(StepMessage.Bytes.STDOUT, piece.bytes(), from);
        } else if (from < piece.bytes().length) {
          return failed(
              new String(piece.bytes(), from, piece.bytes().length - from, StandardCharsets.UTF_8));
        }
      }
    }
  }

  private StepMessage.Ended failed(String said) {
    return StepMessage.Ended.because(
        said.contains("connection refused")
            ? "nothing in the task listens on port " + port
            : Channels.excerpt(said));
  }

  @Override
  void write(Channels channels, StepMessage message) throws InterruptedException {
    if (message instanceof StepMessage.Bytes piece) {
      channels.send(DATA, piece.bytes());
    }
    if (message instanceof StepMessage.Eof) {
      inputEnded = true;
    }
  }
}
