package dev.candor.bench.scale;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Failure;
import dev.candor.client.CandorClient;
import dev.candor.client.Reply;
import dev.candor.model.api.JobView;
import dev.candor.model.api.QueueView;
import dev.candor.model.api.Role;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** The users, each with a token, and the jobs that they submit through the client. */
final class Users {
  private static final int JOBS_PER_FILE = 1_000;
  private static final Duration PATIENCE_PER_MILLION = Duration.ofMinutes(10);

  private final CandorClient admin;
  private final Demand demand;
  private final List<String> tokens;
  private final List<CandorClient> clients;
  private final AtomicInteger turn = new AtomicInteger();

  Users(URI server, String adminToken, int count) {
    admin = new CandorClient(server, adminToken);
    demand = new Demand(count);
    tokens =
        IntStream.range(0, count)
            .mapToObj(
                user -> requireNonNull(admin.createToken("u" + user, Role.USER).value().token()))
            .toList();
    clients = tokens.stream().map(token -> new CandorClient(server, token)).toList();
  }

  /** Has all submit their part, round after round, until this many jobs wait. */
  void fill(int target) {
    Instant deadline =
        Instant.now().plus(PATIENCE_PER_MILLION.multipliedBy(Math.ceilDiv(target, 1_000_000)));
    for (int missing = target - waiting(); missing > 0; missing = target - waiting()) {
      int each = Math.min(JOBS_PER_FILE, Math.ceilDiv(missing, clients.size()));
      AtomicInteger next = new AtomicInteger();
      // Two at once, so that one file is read while the other is decided.
      IntStream.range(0, 2)
          .parallel()
          .flatMap(_ -> IntStream.generate(next::getAndIncrement).takeWhile(this::isUser))
          .forEach(user -> submit(user, each, deadline));
    }
  }

  private void submit(int user, int jobs, Instant deadline) {
    if (Instant.now().isAfter(deadline)) {
      throw new Failure(
          "only %d jobs wait after %d minutes for each million; try a smaller --jobs"
              .formatted(waiting(), PATIENCE_PER_MILLION.toMinutes()));
    }
    clients.get(user).submit(demand.file(user, jobs), null);
  }

  private boolean isUser(int number) {
    return number < clients.size();
  }

  /** One job, of each user in turn but the first, who is left to flood. */
  Reply<List<JobView>> submitOne() {
    int user = 1 + turn.getAndIncrement() % (clients.size() - 1);
    return clients.get(user).submit(demand.file(user, 1), null);
  }

  String floodersToken() {
    return tokens.getFirst();
  }

  String floodersJob() {
    return demand.file(0, 1);
  }

  int shapes() {
    return demand.shapes();
  }

  int waiting() {
    return admin.queues().all().value().items().stream()
        .filter(QueueView::leaf)
        .mapToInt(QueueView::waitingJobs)
        .sum();
  }
}
