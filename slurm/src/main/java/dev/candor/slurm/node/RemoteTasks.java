package dev.candor.slurm.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.client.Step;
import dev.candor.client.UnreachableException;
import dev.candor.model.step.StepMessage;
import dev.candor.model.text.Json;
import dev.candor.slurm.command.Session;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** srun's side of a {@link NodeHelper}. */
public final class RemoteTasks implements StepNode {
  /** A step ends once its pipes are closed, and what it has left in the background stays. */
  private static final List<String> LAUNCH =
      List.of("setsid", "--fork", "candor", "slurm", NodeHelper.NAME);

  /** Its greeting is under way when its step ends. */
  private static final Duration FOR_GREETING = Duration.ofSeconds(30);

  private final CompletableFuture<Socket> control = new CompletableFuture<>();
  private final CompletableFuture<Socket> input = new CompletableFuture<>();
  private final NodeHelper.Order order;
  private final NodeEvents events;

  public RemoteTasks(Doorway doorway, NodePlan plan, NodeEvents events) {
    this.order = doorway.order(plan, List.of(control, input));
    this.events = events;
  }

  /** Returns once all of its tasks have ended. */
  public void run(Session session, String job, int member)
      throws IOException, InterruptedException {
    try {
      launch(session, job, member);
    } catch (IOException | RuntimeException fault) {
      input.completeExceptionally(fault);
      throw fault;
    }
    try (Socket socket = await(control)) {
      listen(new DataInputStream(new BufferedInputStream(socket.getInputStream())));
    }
    events.done();
  }

  private void launch(Session session, String job, int member)
      throws IOException, InterruptedException {
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    Step step = session.patiently(() -> session.client().step(job, member));
    try (step) {
      step.send(StepMessage.Open.exec(LAUNCH));
      while (true) {
        switch (step.receive()) {
          case StepMessage.Started _ -> {
            byte[] text = Json.MAPPER.writeValueAsBytes(order);
            step.write(text, 0, text.length);
            step.send(new StepMessage.Eof());
          }
          case StepMessage.Bytes(int _, byte[] bytes) -> said.writeBytes(bytes);
          case StepMessage.Ended end -> {
            // A JVM may have remarks on its options, and yet run.
            boolean suspect = end.message() != null || said.size() > 0;
            if (!greetsWithin(suspect ? Duration.ofSeconds(2) : FOR_GREETING)) {
              throw new IOException(
                  Objects.requireNonNullElse(
                      end.message(),
                      said.size() > 0
                          ? said.toString(UTF_8).strip()
                          : "its helper died as it started"));
            }
            return;
          }
          default -> {}
        }
      }
    } catch (UnreachableException fault) {
      // A helper that has its order needs no server, and its tasks may be running already.
      if (!greetsWithin(FOR_GREETING)) {
        throw fault;
      }
    }
  }

  private boolean greetsWithin(Duration time) {
    return control
        .orTimeout(time.toSeconds(), TimeUnit.SECONDS)
        .handle((_, fault) -> fault == null)
        .join();
  }

  private static Socket await(CompletableFuture<Socket> connection) throws IOException {
    try {
      return connection.join();
    } catch (CompletionException fault) {
      throw new IOException(fault);
    }
  }

  private void listen(DataInputStream up) throws IOException {
    for (int kind = up.read(); kind != NodeHelper.DONE; kind = up.read()) {
      switch (kind) {
        case NodeHelper.STDOUT, NodeHelper.STDERR ->
            events.output(kind == NodeHelper.STDERR, up.readNBytes(up.readInt()));
        case NodeHelper.EXITED -> events.exited(up.readInt(), up.readInt());
        default -> throw new EOFException("its helper has gone");
      }
    }
  }

  @Override
  public OutputStream stdin() throws IOException {
    return await(input).getOutputStream();
  }

  @Override
  public void signal(String name) {
    var _ = control.thenAccept(socket -> send(socket, name));
  }

  private synchronized void send(Socket socket, String name) {
    try {
      new DataOutputStream(socket.getOutputStream()).writeUTF(name);
    } catch (IOException _) {
      // Its tasks have ended, or its reader finds the connection broken too.
    }
  }
}
