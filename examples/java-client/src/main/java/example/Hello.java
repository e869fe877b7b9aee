package example;

import dev.candor.client.CandorClient;
import dev.candor.model.api.JobView;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.Objects;

/** Submits a job, tells why it waits while it does, and prints its output and its end. */
public final class Hello {
  private static final String JOB_FILE =
      """
      name: hello
      command: echo "hello from job $CANDOR_JOB"
      time_limit: 1m
      """;

  public static void main(String[] arguments) throws IOException {
    CandorClient candor =
        new CandorClient(URI.create(variable("CANDOR_SERVER")), variable("CANDOR_TOKEN"));

    JobView job = candor.submit(JOB_FILE, null).value().getFirst();
    while (!job.state().hasEnded()) {
      if (job.waiting() != null) {
        System.err.println("waits: " + job.waiting().message());
      }
      job = candor.awaitJob(job.id(), Duration.ofSeconds(10)).value();
    }

    try (InputStream output = candor.logs(job.id(), 0, null, null, 0)) {
      output.transferTo(System.out);
    }
    System.out.println("job " + job.id() + " " + job.state().code());
  }

  private static String variable(String name) {
    return Objects.requireNonNull(System.getenv(name), "set " + name);
  }
}
