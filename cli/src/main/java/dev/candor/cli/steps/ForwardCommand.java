package dev.candor.cli.steps;

import dev.candor.cli.command.Cleanup;
import dev.candor.cli.command.Converters;
import dev.candor.cli.command.Failure;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.cli.connect.Retries;
import dev.candor.cli.jobs.JobWords;
import dev.candor.client.CandorClient;
import dev.candor.model.api.JobView;
import dev.candor.model.text.Json;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "forward",
    header = {"candor forward 41 8888:8888", "candor forward 41 --task 0 0:6006"},
    description = {
      "Carry a port of this machine to a port of a running task.",
      "",
      "It listens on 127.0.0.1 until Ctrl-C, or until the job ends. Other accounts of this machine can connect there too, so keep Jupyter's token on."
    })
public final class ForwardCommand extends ClientCommand {
  private static final int HIGHEST_PORT = 65_535;
  private static final Duration LONG_POLL = Duration.ofSeconds(30);

  private record Ports(int local, int remote) {}

  private static final class Pair implements ITypeConverter<Ports> {
    @Override
    public Ports convert(String text) {
      if (text.matches("(\\d{1,5}:)?\\d{1,5}")) {
        String[] numbers = text.split(":", -1);
        Ports ports =
            new Ports(Integer.parseInt(numbers[0]), Integer.parseInt(numbers[numbers.length - 1]));
        if (ports.remote() > 0 && Math.max(ports.local(), ports.remote()) <= HIGHEST_PORT) {
          return ports;
        }
      }
      throw new TypeConversionException(
          Words.quote(text) + " is not a pair of ports like 8888:8888");
    }
  }

  @Parameters(
      index = "0",
      paramLabel = "JOB",
      converter = Converters.Name.class,
      description = "The job's id.")
  private String id = "";

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "LOCAL:REMOTE",
      converter = Pair.class,
      description = "With a LOCAL of 0, a free one is chosen.")
  private List<Ports> pairs = new ArrayList<>();

  @Option(
      names = "--task",
      paramLabel = "N",
      converter = Converters.FromZero.class,
      description = "The task's number. Default: the first that runs.")
  private @Nullable Integer task;

  @Override
  public Integer call() throws InterruptedException {
    CandorClient client = client();
    // Whoever may not is refused now, and not at each connection.
    client.step(id, task).close();
    JobView job = client.job(id).value();
    if (job.tasks().running() == 0) {
      throw new Failure(
          JobWords.title(job)
              + " is not running"
              + (job.waiting() == null
                  ? ""
                  : "; it waits" + JobWords.cause(job.waiting().message())));
    }
    if (task != null
        && client.attempts(id, task, null).all().value().items().stream()
            .allMatch(attempt -> attempt.termination() != null)) {
      throw new Failure(JobWords.title(job) + " is not running task " + task);
    }
    Tunnels tunnels = new Tunnels(context, client, id, task);
    try (Cleanup cleanup = new Cleanup(context)) {
      for (Ports ports : pairs) {
        ServerSocket door = cleanup.start(() -> listen(ports.local()), Tunnels::close);
        Thread.ofPlatform()
            .name("forward")
            .daemon()
            .start(() -> tunnels.serve(door, ports.remote()));
        context
            .out()
            .line(
                json
                    ? Json.MAPPER.writeValueAsString(
                        new TreeMap<>(
                            Map.of(
                                "local_port", door.getLocalPort(), "remote_port", ports.remote())))
                    : "127.0.0.1:%s leads to port %s of %s"
                        .formatted(door.getLocalPort(), ports.remote(), JobWords.title(job)));
      }
      while (!job.state().hasEnded()) {
        job = new Retries(context).ask(() -> client.awaitJob(id, LONG_POLL)).value();
      }
    }
    tunnels.awaitIdle();
    throw new Failure("%s has ended (%s)".formatted(JobWords.title(job), job.state().code()));
  }

  private static ServerSocket listen(int port) {
    try {
      return new ServerSocket(port, 0, InetAddress.ofLiteral("127.0.0.1"));
    } catch (IOException fault) {
      throw new Failure(
          "cannot listen on port %s of this machine (%s); choose another, or 0 for a free one"
              .formatted(port, fault.getMessage()));
    }
  }
}
