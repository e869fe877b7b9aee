package dev.candor.server.http;

import static dev.candor.server.http.Route.Access.READERS;
import static dev.candor.server.http.Route.Access.USERS;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.job.Job;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.model.text.Words;
import dev.candor.server.loop.Unavailable;
import dev.candor.store.StoredAttempt;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;

/** A job's attempts, and what they wrote. */
final class AttemptRoutes {
  private static final int CHUNK_BYTES = 256 << 10;

  private final Services services;
  private final Jobs jobs;

  AttemptRoutes(Services services, Jobs jobs) {
    this.services = services;
    this.jobs = jobs;
  }

  List<Route> routes() {
    return List.of(
        Route.get(
            "/v1/jobs/{id}/attempts", READERS, this::list, "task", "after", "limit", "cursor"),
        Route.get("/v1/jobs/{id}/logs", USERS, this::logs, "task", "attempt", "stream", "offset"));
  }

  private void list(Call call) {
    Job job = jobs.status(Jobs.id(call)).job();
    Query query = call.query();
    int limit = query.limit(1_000);
    long after =
        Math.max(
            query.cursor(1).map(List::getFirst).orElse(0L),
            query.get("after", text -> sequence(job, AttemptId.parse(text))).orElse(0L));
    boolean owner = call.caller().owns(job);
    call.reply(
        Pages.of(
            services.store().attempts(job.id(), task(job, query).orElse(null), after, limit + 1),
            limit,
            row -> Long.toString(row.sequence()),
            rows -> rows.stream().map(row -> Views.attempt(row, owner)).toList()));
  }

  private long sequence(Job job, AttemptId id) {
    return services
        .store()
        .attempt(job.id(), id.task(), id.number())
        .filter(stored -> stored.attempt().id().equals(id))
        .orElseThrow(
            () -> new IllegalArgumentException("job " + job.id() + " has no attempt " + id))
        .sequence();
  }

  private static Optional<Integer> task(Job job, Query query) {
    Optional<Integer> task = query.integer("task", 0);
    int count = job.spec().taskCount();
    if (task.isPresent() && task.get() >= count) {
      throw new ApiFailure(
          404,
          "job %s has no task %s; it has %s, counted from 0"
              .formatted(job.id(), task.get(), Words.count(count, "task")));
    }
    return task;
  }

  private void logs(Call call) {
    Job job = jobs.owned(call, "read the output of");
    Query query = call.query();
    List<OutputStreamName> streams =
        query
            .get("stream", code -> List.of(Query.choice(OutputStreamName.class, code)))
            .orElse(List.of(OutputStreamName.values()));
    long offset = query.number("offset", 0, Long.MAX_VALUE).orElse(0L);
    if (offset > 0 && streams.size() > 1) {
      throw new ApiFailure(400, "offset: counts within one stream, so give stream too");
    }
    Attempt attempt = attempt(job, query);
    HttpServletResponse response = call.context().res();
    response.setContentType("text/plain; charset=utf-8");
    try {
      for (OutputStreamName stream : streams) {
        copy(attempt, stream, offset, response.getOutputStream());
      }
    } catch (IOException _) {
      // The client has gone, which is its right.
    } catch (ApiFailure | Unavailable failure) {
      if (!response.isCommitted()) {
        response.resetBuffer();
        throw failure;
      }
      // Too late for a status. A broken connection at least cannot pass for the whole output.
      ServletContextRequest.getServletContextRequest(call.context().req())
          .getServletChannel()
          .getEndPoint()
          .close();
    }
  }

  private Attempt attempt(Job job, Query query) {
    int task = task(job, query).orElse(0);
    Integer number = query.integer("attempt", 1).orElse(null);
    return services
        .store()
        .attempt(job.id(), task, number)
        .map(StoredAttempt::attempt)
        .orElseThrow(
            () ->
                new ApiFailure(
                    404,
                    "task %s of job %s has %s"
                        .formatted(
                            task,
                            job.id(),
                            number == null ? "not started" : "no attempt " + number)));
  }

  /** A short chunk is the present end. Waiting for an empty one could chase a task for ever. */
  private void copy(Attempt attempt, OutputStreamName stream, long from, OutputStream sink)
      throws IOException {
    byte[] chunk;
    long offset = from;
    do {
      AgentMessage.Output output =
          services.connections().readOutput(attempt, stream, offset, CHUNK_BYTES);
      if (output.error() != null) {
        throw new ApiFailure(
            404,
            "node %s cannot give the output: %s"
                .formatted(attempt.node(), Words.printable(output.error())));
      }
      chunk = Base64.getDecoder().decode(output.base64());
      sink.write(chunk);
      offset += chunk.length;
    } while (chunk.length >= CHUNK_BYTES);
  }
}
