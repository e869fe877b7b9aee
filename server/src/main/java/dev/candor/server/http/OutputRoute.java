package dev.candor.server.http;

import static dev.candor.server.http.Route.Access.USERS;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.job.Job;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.model.text.Words;
import dev.candor.server.loop.Unavailable;
import dev.candor.store.StoredAttempt;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongPredicate;

/** What an attempt wrote, fetched from its node. */
final class OutputRoute {
  private static final int CHUNK_BYTES = 256 << 10;

  private final Services services;
  private final Jobs jobs;

  OutputRoute(Services services, Jobs jobs) {
    this.services = services;
    this.jobs = jobs;
  }

  List<Route> routes() {
    return List.of(
        Route.get(
            "/v1/jobs/{id}/logs",
            USERS,
            this::logs,
            "task",
            "attempt",
            "stream",
            "offset",
            "tail"));
  }

  private void logs(Call call) {
    Job job = jobs.owned(call, "read the output of");
    Query query = call.query();
    OutputStreamName only =
        query.get("stream", code -> Query.choice(OutputStreamName.class, code)).orElse(null);
    long offset = query.number("offset", 0, Long.MAX_VALUE).orElse(0L);
    Long tail = query.number("tail", 1, Integer.MAX_VALUE).orElse(null);
    if ((offset > 0 || tail != null) && only == null) {
      throw new ApiFailure(
          400, (offset > 0 ? "offset" : "tail") + ": counts within one stream, so give stream too");
    }
    StoredAttempt attempt = attempt(job, query);
    call.stepAside();
    HttpServletResponse response = call.context().res();
    response.setContentType("text/plain; charset=utf-8");
    try {
      if (only != null) {
        long start = tail == null ? offset : startOfTail(attempt, only, offset, tail);
        copyExactly(attempt, only, start, start - offset, response);
        return;
      }
      for (OutputStreamName stream : OutputStreamName.values()) {
        copyWithNotes(attempt, stream, response.getOutputStream());
      }
    } catch (IOException _) {
      // The client has gone, which is its right.
    } catch (ApiFailure | Unavailable failure) {
      Call.breakOff(call.context(), failure);
    }
  }

  private StoredAttempt attempt(Job job, Query query) {
    int task = AttemptRoutes.task(job, query).orElse(0);
    Integer number = query.integer("attempt", 1).orElse(null);
    return services
        .store()
        .attempt(job.id(), task, number)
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

  /**
   * One stream byte for byte, so that a reader can count its offset: a gap at the start is told in
   * a header, and a later one ends the answer. A short chunk is the present end. Waiting for an
   * empty one could chase a task for ever.
   */
  private void copyExactly(
      StoredAttempt attempt,
      OutputStreamName stream,
      long from,
      long skipped,
      HttpServletResponse response)
      throws IOException {
    long offset = from;
    Chunk chunk = read(attempt, stream, offset);
    if (skipped + chunk.dropped > 0) {
      response.setHeader("Candor-Dropped-Bytes", Long.toString(skipped + chunk.dropped));
    }
    do {
      response.getOutputStream().write(chunk.bytes);
      if (chunk.bytes.length < CHUNK_BYTES) {
        return;
      }
      offset += chunk.dropped + chunk.bytes.length;
      chunk = read(attempt, stream, offset);
    } while (chunk.dropped == 0);
  }

  /** An agent does not tell a stream's length, so this finds it by asking for single bytes. */
  private long startOfTail(StoredAttempt attempt, OutputStreamName stream, long from, long tail) {
    OptionalLong length =
        services
            .loop()
            .orchestrator()
            .map(orchestrator -> orchestrator.outputLength(attempt, stream))
            .orElse(OptionalLong.empty());
    if (length.isPresent()) {
      return Math.max(from, length.getAsLong() - tail);
    }
    LongPredicate endsPast = place -> read(attempt, stream, place, 1).bytes.length > 0;
    long tooEarly = from - 1;
    long start = from;
    for (long stride = tail; endsPast.test(start + tail); stride *= 2) {
      tooEarly = start;
      start += stride;
    }
    while (start - tooEarly > 1) {
      long middle = tooEarly + (start - tooEarly) / 2;
      if (endsPast.test(middle + tail)) {
        tooEarly = middle;
      } else {
        start = middle;
      }
    }
    return start;
  }

  /** One stream for a person to read, with a line in place of each gap. */
  private void copyWithNotes(StoredAttempt attempt, OutputStreamName stream, OutputStream sink)
      throws IOException {
    long offset = 0;
    Chunk chunk;
    do {
      chunk = read(attempt, stream, offset);
      if (chunk.dropped > 0) {
        sink.write(
            "[candor: %s of output dropped here]\n"
                .formatted(Words.count(chunk.dropped, "byte"))
                .getBytes(StandardCharsets.UTF_8));
      }
      sink.write(chunk.bytes);
      offset += chunk.dropped + chunk.bytes.length;
    } while (chunk.bytes.length >= CHUNK_BYTES);
  }

  private Chunk read(StoredAttempt stored, OutputStreamName stream, long offset) {
    return read(stored, stream, offset, CHUNK_BYTES);
  }

  private Chunk read(StoredAttempt stored, OutputStreamName stream, long offset, int limit) {
    Attempt attempt = stored.attempt();
    AgentMessage.Output output =
        services
            .loop()
            .orchestrator()
            .flatMap(orchestrator -> orchestrator.readOutput(stored, stream, offset, limit))
            .orElseGet(() -> services.connections().readOutput(attempt, stream, offset, limit));
    if (output.error() != null) {
      throw new ApiFailure(
          404,
          "node %s cannot give the output: %s"
              .formatted(attempt.node(), Words.printable(output.error())));
    }
    if (output.unknown() && stored.endedAt() != null) {
      throw new ApiFailure(
          410, "node %s no longer keeps the output of this attempt".formatted(attempt.node()));
    }
    return new Chunk(output.dropped(), Base64.getDecoder().decode(output.base64()));
  }

  /** The bytes that follow so many that the node no longer has. */
  private static final class Chunk {
    final long dropped;
    final byte[] bytes;

    Chunk(long dropped, byte[] bytes) {
      this.dropped = dropped;
      this.bytes = bytes;
    }
  }
}
