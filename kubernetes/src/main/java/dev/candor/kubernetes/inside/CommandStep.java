package dev.candor.kubernetes.inside;

import dev.candor.kubernetes.api.Api;
import dev.candor.kubernetes.api.Channels;
import dev.candor.kubernetes.objects.KubeJson;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.step.StepMessage;
import dev.candor.model.task.TaskSignal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A command in a pod. Kubernetes cannot signal one, so it first tells its process's number. */
final class CommandStep extends PodStep {
  private static final String PRELUDE =
      "echo $$; export CANDOR_STEP=\"$1\"; [ -z \"$2\" ] || export TERM=\"$2\"; shift 2; exec \"$@\"";
  private static final int RESIZE = 4;
  private static final int CLOSE = 255;
  private static final byte[] END_OF_TEXT = {4};
  private static final int LONGEST_PID = 9;
  private static final int MOST_EARLY = 256;

  private final Api api;
  private final String id;
  private final StepMessage.Open open;
  private final StringBuilder pid = new StringBuilder();

  /** Set once the command runs. */
  private volatile @Nullable Exec running;

  private boolean amidLine;

  CommandStep(Api api, String id, StepMessage.Open open, Consumer<StepMessage> listener) {
    super(listener);
    this.api = api;
    this.id = id;
    this.open = open;
  }

  @Override
  StepMessage.Ended carry(Pod pod) throws IOException, InterruptedException {
    if (!open.env().isEmpty()) {
      throw new IOException("a step in a pod takes no variables, since Kubernetes would log them");
    }
    Exec exec = new Exec(api, pod);
    List<String> command =
        new ArrayList<>(
            List.of("sh", "-c", PRELUDE, "sh", id, Objects.requireNonNullElse(open.term(), "")));
    command.addAll(open.command());
    StepMessage.Resize size = open.terminal();
    StepMessage.Ended end = null;
    try (Channels channels =
        exec.open(
            command, "stdin=true&stdout=true&" + (size == null ? "stderr=true" : "tty=true"))) {
      try {
        if (size != null) {
          write(channels, size);
        }
        end = read(exec, channels);
      } finally {
        // Before the connection closes, which would pass for the end of its input.
        conclude(exec, end);
      }
    }
    return end;
  }

  private void conclude(Exec exec, StepMessage.@Nullable Ended end) {
    var _ = Thread.interrupted();
    boolean exited = end != null && end.exitCode() != null;
    if (running != null && !exited) {
      var _ = exec.run(TaskScript.call("hang_up", pid));
    }
    running = null;
    if (open.kind() == StepMessage.Kind.MAIN && end != null && exited) {
      // Should this fail, the job is cancelled for want of a client.
      var _ = exec.run(TaskScript.call("release", end.shellCode()));
    }
  }

  private StepMessage.Ended read(Exec exec, Channels channels) throws InterruptedException {
    ByteArrayOutputStream status = new ByteArrayOutputStream();
    List<byte[]> early = new ArrayList<>();
    while (true) {
      Channels.Piece piece = channels.receive(BETWEEN_PINGS);
      if (piece == null) {
        continue;
      }
      if (piece.isLast()) {
        return Exec.end(status.toByteArray());
      }
      if (piece.channel() == Exec.STATUS) {
        status.writeBytes(piece.bytes());
      } else if (running != null) {
        deliver(piece.channel(), piece.bytes(), 0);
      } else if (piece.channel() == StepMessage.Bytes.STDERR) {
        // The two streams may overtake each other.
        early.add(piece.bytes());
      } else {
        int rest = readPid(piece.bytes());
        if (rest >= 0) {
          running = exec;
          started(channels);
          deliver(StepMessage.Bytes.STDOUT, piece.bytes(), rest);
          for (byte[] bytes : early) {
            deliver(StepMessage.Bytes.STDERR, bytes, 0);
          }
        }
      }
      if (status.size() > StepMessage.WINDOW || early.size() > MOST_EARLY) {
        return StepMessage.Ended.because("the sh in its pod does not behave as one");
      }
    }
  }

  /** Returns where the command's own output begins, or -1 if it is yet to. */
  private int readPid(byte[] bytes) {
    for (int at = 0; at < bytes.length; at++) {
      if (bytes[at] == '\n') {
        return at + 1;
      }
      if (Character.isDigit(bytes[at]) && pid.length() < LONGEST_PID) {
        pid.append((char) bytes[at]);
      }
    }
    return -1;
  }

  /** A signal must not wait behind input that the command does not read. */
  @Override
  public void send(StepMessage message) {
    Exec exec = running;
    if (!(message instanceof StepMessage.Signal(TaskSignal signal))) {
      super.send(message);
    } else if (exec != null) {
      var _ = exec.run(TaskScript.call("signal_step", signal.number(), pid));
    }
  }

  @Override
  void write(Channels channels, StepMessage message) throws InterruptedException {
    if (message instanceof StepMessage.Bytes(int stream, byte[] bytes) && bytes.length > 0) {
      amidLine = bytes[bytes.length - 1] != '\n';
      channels.send(stream, bytes);
    } else if (message instanceof StepMessage.Resize(int columns, int rows)
        && open.terminal() != null) {
      channels.send(
          RESIZE, KubeJson.MAPPER.writeValueAsBytes(Map.of("Width", columns, "Height", rows)));
    } else if (message instanceof StepMessage.Eof && open.terminal() == null) {
      channels.send(CLOSE, new byte[] {StepMessage.Bytes.STDIN});
    } else if (message instanceof StepMessage.Eof) {
      // Amid a line, the first one only hands that line over.
      for (int left = amidLine ? 2 : 1; left > 0; left--) {
        channels.send(StepMessage.Bytes.STDIN, END_OF_TEXT);
      }
    }
  }
}
