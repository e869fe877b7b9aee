package dev.candor.agent.link;

import dev.candor.agent.disk.Outputs;
import dev.candor.agent.loop.Loop;
import dev.candor.model.protocol.AgentMessage.Output;
import dev.candor.model.protocol.ServerMessage.ReadOutput;
import dev.candor.model.text.FileErrors;
import java.io.IOException;
import java.util.Base64;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Answers requests for output on its own thread, so that a slow disk holds up no order. */
public final class OutputReader implements AutoCloseable {
  /** In base64, with its envelope, this is just under 512 KiB. */
  private static final int LARGEST_PART = 380 * 1024;

  private final Loop thread = new Loop("agent-output");
  private final Outputs outputs;
  private final AtomicLong requests = new AtomicLong();

  public OutputReader(Outputs outputs) {
    this.outputs = outputs;
  }

  /** How many have come so far. */
  public long requests() {
    return requests.get();
  }

  void read(ReadOutput request, boolean known, Consumer<Output> then) {
    requests.incrementAndGet();
    thread.post(() -> then.accept(read(request, known)));
  }

  private Output read(ReadOutput request, boolean known) {
    if (request.offset() < 0 || request.limit() < 0) {
      return new Output(request.request(), "", "the offset and the limit cannot be negative");
    }
    if (!known) {
      return new Output(request.request(), "", 0, true, null);
    }
    try {
      Outputs.Part part =
          outputs.read(
              request.id(),
              request.stream(),
              request.offset(),
              Math.min(request.limit(), LARGEST_PART));
      return new Output(
          request.request(),
          Base64.getEncoder().encodeToString(part.bytes()),
          part.dropped(),
          false,
          null);
    } catch (IOException e) {
      return new Output(request.request(), "", FileErrors.describe(e));
    }
  }

  @Override
  public void close() {
    thread.close();
  }
}
