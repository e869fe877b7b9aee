package dev.candor.bench.limits;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/** One user who repeats every trial side by side, and opens reads of output that nobody reads. */
final class Siege implements AutoCloseable {
  private static final int IDLE_READS = 400;

  /** Between the starts of senders, which would otherwise only fill their user's line. */
  private static final Duration RAMP = Duration.ofMillis(5);

  private static final Duration PAUSE = Duration.ofMillis(200);

  /** Stands for the status of a request that got no answer. */
  static final int UNANSWERED = 0;

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final ExecutorService senders = Executors.newVirtualThreadPerTaskExecutor();
  private final List<Socket> readers = new ArrayList<>();
  private final Map<String, Map<Integer, Integer>> answers = new LinkedHashMap<>();
  private volatile boolean over;

  Siege(URI server, String token, List<LimitProbe> trials, String talkativeJob) throws IOException {
    String read =
        "GET /v1/jobs/%s/logs HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer %s\r\n\r\n"
            .formatted(talkativeJob, token);
    while (readers.size() < IDLE_READS) {
      readers.add(new Socket(server.getHost(), server.getPort()));
      readers.getLast().getOutputStream().write(read.getBytes(StandardCharsets.US_ASCII));
    }
    for (LimitProbe trial : trials) {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(server.resolve(trial.path()))
              .header("Authorization", "Bearer " + token)
              .timeout(Duration.ofMinutes(1));
      if (trial.body() != null) {
        request.POST(
            HttpRequest.BodyPublishers.ofByteArray(trial.body().getBytes(StandardCharsets.UTF_8)));
      }
      Map<Integer, Integer> counts = new ConcurrentSkipListMap<>();
      answers.put(trial.name(), counts);
      for (int sender = 0; sender < trial.atOnce(); sender++) {
        senders.execute(() -> repeat(request.build(), counts));
        LockSupport.parkNanos(RAMP.toNanos());
      }
    }
  }

  private void repeat(HttpRequest request, Map<Integer, Integer> counts) {
    while (!over) {
      int status;
      try {
        status = http.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
      } catch (IOException | InterruptedException _) {
        status = UNANSWERED;
      }
      counts.merge(status, 1, Integer::sum);
      LockSupport.parkNanos(PAUSE.toNanos());
    }
  }

  /** For each trial, how often each status came. */
  Map<String, Map<Integer, Integer>> answers() {
    return answers;
  }

  @Override
  public void close() throws IOException {
    over = true;
    senders.close();
    http.close();
    for (Socket reader : readers) {
      reader.close();
    }
  }
}
