package dev.candor.bench.scale;

import dev.candor.bench.report.Figure;
import dev.candor.bench.report.Report;
import dev.candor.bench.report.Target;
import dev.candor.cli.command.Failure;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.LinkedHashMap;
import java.util.Map;

/** Opens every kind of page, one at a time. */
record Visitor(URI server, String token) {
  private static final int VISITS = 5;
  private static final double MOST_KILOBYTES = 500;
  private static final double MOST_MILLIS = 1_000;

  /**
   * A job's page loads its forecast afterwards, in the time that {@code why} takes. No job has the
   * name that is searched for, which is the slowest case.
   */
  void measure(String job, String node, Report report) throws IOException, InterruptedException {
    Map<String, String> pages = new LinkedHashMap<>();
    pages.put("overview", "/?period=30d");
    pages.put("jobs", "/jobs");
    pages.put("jobs by reason", "/jobs?reason=reserved");
    pages.put("jobs by name", "/jobs?name=no-such-name");
    pages.put("a job", "/jobs/" + job);
    pages.put("the first job", "/jobs/1");

    pages.put("queues", "/queues");
    pages.put("nodes", "/nodes");
    pages.put("a block of nodes", "/nodes?from=0");
    pages.put("a node", "/node?name=" + node);
    pages.put("preemptions", "/preemptions");
    pages.put("waste", "/waste");
    try (HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
      for (Map.Entry<String, String> page : pages.entrySet()) {
        long slowest = 0;
        int largest = 0;
        for (int visit = 0; visit < VISITS; visit++) {
          long began = System.nanoTime();
          largest = Math.max(largest, bytes(http, page.getValue()));
          slowest = Math.max(slowest, System.nanoTime() - began);
        }
        String name = "Page of " + page.getKey();
        report.add(
            Figure.of(name + ", slowest of " + VISITS, slowest / 1e6, "ms")
                .wanting(Target.atMost(MOST_MILLIS)));
        report.add(
            Figure.of(name + ", size", largest / 1e3, "kB").wanting(Target.atMost(MOST_KILOBYTES)));
      }
    }
  }

  private int bytes(HttpClient http, String path) throws IOException, InterruptedException {
    HttpResponse<byte[]> answer =
        http.send(
            HttpRequest.newBuilder(server.resolve(path))
                .header("Authorization", "Bearer " + token)
                .build(),
            HttpResponse.BodyHandlers.ofByteArray());
    if (answer.statusCode() != 200) {
      throw new Failure("the page %s was answered with %d".formatted(path, answer.statusCode()));
    }
    return answer.body().length;
  }
}
