package dev.candor.server.routes;

import static dev.candor.server.http.Route.Access.USERS;
import static java.util.Objects.requireNonNull;

import dev.candor.model.job.Job;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.model.text.Words;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.Call;
import dev.candor.server.http.Query;
import dev.candor.server.http.Route;
import dev.candor.server.intake.Cost;
import dev.candor.server.loop.Unavailable;
import dev.candor.server.output.Chunk;
import dev.candor.store.StoreFailure;
import dev.candor.store.StoredAttempt;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** What an attempt wrote. */
record OutputRoute(Services services, JobLookup jobs) {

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
                "tail")
            .costing(Cost.OUTPUT));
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
          400,
          (offset > 0 ? "offset" : "tail")
              + ": applies to one stream, so also give stream=stdout or stream=stderr");
    }
    StoredAttempt attempt = jobs.attempt(job, query);

    HttpServletResponse response = call.context().res();
    response.setContentType("text/plain; charset=utf-8");
    try {
      if (only != null) {
        AttemptStream stream = open(attempt, only);
        long start = tail == null ? offset : stream.startOfTail(offset, tail);
        copyExactly(stream, start, start - offset, response);
        return;
      }
      for (OutputStreamName stream : OutputStreamName.values()) {
        copyWithNotes(open(attempt, stream), response.getOutputStream());
      }
    } catch (IOException _) {
      // The client has gone, which is its right.
    } catch (AttemptStream.Missing missing) {
      Call.breakOff(
          call.context(),
          new ApiFailure(missing.isForGood() ? 410 : 404, requireNonNull(missing.getMessage())));
    } catch (ApiFailure | Unavailable | StoreFailure failure) {
      Call.breakOff(call.context(), failure);
    }
  }

  private AttemptStream open(StoredAttempt attempt, OutputStreamName stream) {
    return new AttemptStream(
        services.loop(), services.store(), services.connections(), attempt, stream);
  }

  /**
   * One stream byte for byte, so that a reader can count its offset: a gap at the start is told in
   * a header, and a later one ends the answer. A short chunk is the present end. Waiting for an
   * empty one could chase a task for ever.
   */
  private static void copyExactly(
      AttemptStream stream, long from, long skipped, HttpServletResponse response)
      throws IOException {
    long offset = from;
    Chunk chunk = stream.read(offset);
    if (skipped + chunk.dropped() > 0) {
      response.setHeader("Candor-Dropped-Bytes", Long.toString(skipped + chunk.dropped()));
    }
    if (chunk.cause() != null) {
      response.setHeader("Candor-Dropped-Because", chunk.cause());
    }
    do {
      response.getOutputStream().write(chunk.bytes());
      if (chunk.bytes().length < Chunk.FULL) {
        return;
      }
      offset += chunk.span();
      chunk = stream.read(offset);
    } while (chunk.dropped() == 0);
  }

  /** One stream for a person to read, with a line in place of each gap. */
  private static void copyWithNotes(AttemptStream stream, OutputStream sink) throws IOException {
    long offset = 0;
    Chunk chunk;
    do {
      chunk = stream.read(offset);
      if (chunk.dropped() > 0) {
        sink.write(
            "[candor: %s of output dropped here%s]\n"
                .formatted(
                    Words.count(chunk.dropped(), "byte"),
                    chunk.cause() == null ? "" : ", because " + chunk.cause())
                .getBytes(StandardCharsets.UTF_8));
      }
      sink.write(chunk.bytes());
      offset += chunk.span();
    } while (chunk.bytes().length >= Chunk.FULL);
  }
}
