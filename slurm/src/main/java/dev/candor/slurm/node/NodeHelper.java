package dev.candor.slurm.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.model.text.Json;
import dev.candor.slurm.cluster.FoundJob;
import dev.candor.slurm.command.Session;
import dev.candor.slurm.process.Libexec;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs a step's tasks on another node than srun's. A step of Candor's only starts it. It then dials
 * srun and lets go of that step, so that tasks outlast a restart of the server or the agent.
 */
public final class NodeHelper implements NodeEvents {
  /** What it is called in place of one of Slurm's commands. */
  public static final String NAME = "slurmstepd";

  static final int STDOUT = 1;
  static final int STDERR = 2;
  static final int EXITED = 3;
  static final int DONE = 4;

  private static final Duration TO_CONNECT = Duration.ofSeconds(20);

  /**
   * What it reads on stdin, which others cannot see.
   *
   * @param secrets one for the connection that has signals and events, and one for that of stdin
   */
  record Order(String address, int port, List<String> secrets, NodePlan plan) {}

  private final DataOutputStream up;

  private final String step;
  private boolean anyFailed;

  private NodeHelper(Socket control, String step) throws IOException {
    this.step = step;
    up = new DataOutputStream(new BufferedOutputStream(control.getOutputStream()));
  }

  public static int run(Session session) throws IOException, InterruptedException {
    // What is sent to all of a job's processes is for the tasks.
    Stream.of("TERM", "INT", "HUP", "USR1", "USR2")
        .forEach(signal -> session.onSignal(signal, () -> {}));
    Order order = Json.MAPPER.readValue(session.in().readAllBytes(), Order.class);
    try (Socket control = dial(order, 0);
        Socket input = dial(order, 1)) {
      System.out.close();
      System.err.close();
      LocalTasks tasks =
          new LocalTasks(
              order.plan(), session.env(), new NodeHelper(control, order.plan().step()), false);
      Broadcast.feed(input.getInputStream(), tasks.stdin());
      Thread signals = Thread.ofPlatform().daemon().start(() -> obey(control, tasks));
      tasks.run();
      // A socket that is closed with bytes unread takes along those that are on their way out.
      signals.join();
    }
    return 0;
  }

  private static Socket dial(Order order, int which) throws IOException {
    Socket socket = new Socket();
    try {
      socket.connect(
          new InetSocketAddress(order.address(), order.port()), (int) TO_CONNECT.toMillis());
    } catch (IOException fault) {
      socket.close();
      throw new IOException(
          "it cannot reach srun at %s port %s: %s"
              .formatted(order.address(), order.port(), fault.getMessage()),
          fault);
    }
    socket.setTcpNoDelay(true);
    socket.setKeepAlive(true);
    socket.getOutputStream().write(order.secrets().get(which).getBytes(UTF_8));
    return socket;
  }

  private static void obey(Socket control, LocalTasks tasks) {
    try {
      DataInputStream down = new DataInputStream(control.getInputStream());
      while (true) {
        tasks.signal(down.readUTF());
      }
    } catch (IOException _) {
      tasks.signal("KILL");
    }
  }

  @Override
  public synchronized void output(boolean stderr, byte[] bytes) throws IOException {
    up.write(stderr ? STDERR : STDOUT);
    up.writeInt(bytes.length);
    up.write(bytes);
    up.flush();
  }

  @Override
  public synchronized void exited(int rank, int code) throws IOException {
    anyFailed |= code != 0;
    up.write(EXITED);
    up.writeInt(rank);
    up.writeInt(code);
    up.flush();
  }

  @Override
  public synchronized void done() throws IOException {
    if (anyFailed) {
      // The script's supervisor sees only the kills for memory on the first node.
      Path supervisor = Libexec.program(FoundJob.SUPERVISOR);
      output(
          true,
          new ProcessBuilder(supervisor.toString(), "--kills", step)
              .start()
              .getErrorStream()
              .readAllBytes());
    }
    up.write(DONE);
    up.flush();
  }
}
