package dev.candor.bench.steps;

import dev.candor.bench.report.Figure;
import dev.candor.bench.report.Report;
import dev.candor.bench.report.Samples;
import dev.candor.bench.report.Target;
import dev.candor.bench.rig.Cost;
import dev.candor.bench.rig.Daemon;
import dev.candor.bench.rig.Rig;
import dev.candor.cli.command.Failure;
import dev.candor.client.CandorClient;
import dev.candor.client.Step;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.model.step.StepMessage;
import dev.candor.model.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.IntPredicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "steps",
    description = "A step's start, a key's echo, and a long stream through exec and forward.")
public final class StepsCommand implements Callable<Integer> {
  private static final int STARTS = 100;
  private static final int KEYS = 500;
  private static final String ECHO =
      """
      import socket
      door = socket.create_server(("127.0.0.1", 0))
      print(door.getsockname()[1], flush=True)
      while True:
          with door.accept()[0] as peer:
              while piece := peer.recv(1 << 20):
                  peer.sendall(piece)
      """;

  @Mixin private Report report = new Report();

  @Option(names = "--mib", paramLabel = "N", description = "The stream's length. Default: 1024.")
  private int mebibytes = 1024;

  @Override
  public Integer call() throws IOException, InterruptedException, ExecutionException {
    try (Rig rig = new Rig()) {
      Daemon server = rig.startServer(Map.of());
      Daemon agent = rig.startAgent("n1", "cpu=2");
      CandorClient client = rig.client();
      String file =
          Json.MAPPER.writeValueAsString(
              Map.of("command", List.of("python3", "-c", ECHO), "resources", Map.of("cpu", 2)));
      String job = client.submit(file, null).value().getFirst().id();
      try {
        agent.await("the task's port", () -> !port(client, job).isEmpty());
        starts(client, job);
        Samples idle = new Samples();
        keys(rig, job, idle, count -> count < KEYS);
        addTimes("A key's echo", idle, 10);
        exec(rig, job);
        forward(rig, job, port(client, job));
        addMemory("the server", server.cost());
        addMemory("the agent", agent.cost());
        addMemory("the keeper", rig.keeperOf("n1"));
        long complaints =
            (server.log() + agent.log()).lines().filter(line -> !line.contains(" INFO ")).count();
        report.add(
            Figure.of("Warnings, such as of a lost node", (double) complaints, "lines")
                .wanting(Target.atMost(0)));
      } finally {
        client.cancel(job);
        client.awaitJob(job, Duration.ofSeconds(30));
      }
    }
    return report.print();
  }

  private static String port(CandorClient client, String job) {
    if (client.job(job).value().tasks().running() == 0) {
      return "";
    }
    try (InputStream output = client.logs(job, 0, null, OutputStreamName.STDOUT, 0)) {
      return new String(output.readAllBytes(), StandardCharsets.UTF_8).strip();
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }

  /** From before the connection is made to the command's first output. */
  private void starts(CandorClient client, String job) throws InterruptedException {
    Samples times = new Samples();
    for (int count = 0; count < STARTS; count++) {
      long start = System.nanoTime();
      try (Step step = client.step(job, null)) {
        step.send(StepMessage.Open.exec(List.of("echo")));
        if (!(step.receive() instanceof StepMessage.Started
            && step.receive() instanceof StepMessage.Bytes)) {
          throw new Failure("a step did not start");
        }
        times.add((System.nanoTime() - start) / 1e6);
      }
    }
    addTimes("A step's start", times, 50);
  }

  /** Through the real command and a terminal on the node, whose driver echoes. */
  private static void keys(Rig rig, String job, Samples times, IntPredicate goOn)
      throws IOException, InterruptedException {
    Process exec =
        start(rig, "exec", "-t", job, "--", "sh", "-c", "stty -icanon; printf .; cat >/dev/null");
    try {
      int echo = exec.getInputStream().read();
      for (int count = 0; goOn.test(count); count++) {
        if (echo < 0) {
          throw new Failure("the terminal has closed");
        }
        Thread.sleep(10);
        long start = System.nanoTime();
        exec.getOutputStream().write('x');
        exec.getOutputStream().flush();
        echo = exec.getInputStream().read();
        times.add((System.nanoTime() - start) / 1e6);
      }
    } finally {
      exec.destroy();
    }
  }

  private void exec(Rig rig, String job)
      throws IOException, InterruptedException, ExecutionException {
    Report.progress("a stream through exec");
    Process exec = start(rig, "exec", job, "--", "cat");
    try {
      FutureTask<Double> stream =
          new FutureTask<>(
              () ->
                  new RoundTrip(mebibytes)
                      .play(exec.getOutputStream(), exec.getOutputStream(), exec.getInputStream()));
      Thread.ofPlatform().daemon().start(stream);
      Samples beside = new Samples();
      keys(rig, job, beside, count -> count == 0 || !stream.isDone());
      report.add(
          Figure.of(
              "Through exec and back, every byte compared", mebibytes / stream.get(), "MiB/s"));
      report.add(Figure.of("A key's echo beside that, median", beside.median(), "ms"));
      report.add(Figure.of("A key's echo beside that, p99", beside.quantile(0.99), "ms"));
    } finally {
      exec.destroy();
    }
  }

  private void forward(Rig rig, String job, String port)
      throws IOException, InterruptedException, ExecutionException {
    Report.progress("a stream through forward");
    Process forward = start(rig, "forward", "--json", job, "0:" + port);
    try (Socket socket =
        new Socket(
            InetAddress.getLoopbackAddress(),
            Json.MAPPER.readTree(forward.inputReader().readLine()).path("local_port").asInt())) {
      double seconds =
          new RoundTrip(mebibytes)
              .play(socket.getOutputStream(), socket::shutdownOutput, socket.getInputStream());
      report.add(
          Figure.of("Through forward and back, every byte compared", mebibytes / seconds, "MiB/s"));
      addMemory("forward", new Cost(forward.pid()));
    } finally {
      forward.destroy();
    }
  }

  private static Process start(Rig rig, String... arguments) throws IOException {
    ProcessBuilder command = rig.candor(List.of(arguments));
    command.environment().put("CANDOR_SERVER", rig.address().toString());
    return command.redirectError(ProcessBuilder.Redirect.INHERIT).start();
  }

  private void addTimes(String name, Samples times, double target) {
    report.add(Figure.of(name + ", median", times.median(), "ms").wanting(Target.atMost(target)));
    report.add(Figure.of(name + ", p99", times.quantile(0.99), "ms"));
  }

  private void addMemory(String whose, Cost cost) {
    report.add(Figure.of("Peak memory of " + whose, cost.peakResidentMib(), "MiB"));
  }
}
