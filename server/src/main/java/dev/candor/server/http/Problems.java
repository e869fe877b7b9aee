package dev.candor.server.http;

import static java.util.Objects.requireNonNull;

import dev.candor.model.api.Problem;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.job.JobNaming;
import dev.candor.model.text.Json;
import dev.candor.model.text.Words;
import dev.candor.scheduler.Refusal;
import dev.candor.server.access.Caller;
import dev.candor.server.agents.AgentSocket;
import dev.candor.server.backlog.BacklogFull;
import dev.candor.server.intake.Overloaded;
import dev.candor.server.lead.Duty;
import dev.candor.server.loop.Unavailable;
import dev.candor.store.StoreFailure;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.MethodNotAllowedResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes every error an RFC 9457 problem document. */
final class Problems {
  private static final Logger LOG = LoggerFactory.getLogger(Problems.class);
  private static final String MEDIA_TYPE = "application/problem+json";

  private Problems() {}

  static void send(Exception thrown, Context context) {
    Caller caller = context.attribute(AgentSocket.CALLER);
    Problem problem =
        failure(thrown, context).problem(caller == null ? JobNaming.LOCAL : caller.naming());
    if (problem.status() == 401) {
      context.header("WWW-Authenticate", "Bearer");
    } else if (problem.status() == 429 || problem.status() == 503) {
      context.header("Retry-After", "1");
    } else if (thrown instanceof MethodNotAllowedResponse refusal) {
      context.header("Allow", String.join(", ", refusal.getDetails().values()));
    }
    Website.of(context)
        .filter(_ -> Objects.toString(context.header("Accept"), "").contains("text/html"))
        .ifPresentOrElse(
            site -> site.refuse(context, problem),
            () ->
                Call.send(
                    context, problem.status(), MEDIA_TYPE, Json.MAPPER.writeValueAsBytes(problem)));
  }

  private static ApiFailure failure(Exception thrown, Context context) {
    return switch (thrown) {
      case ApiFailure failure -> failure;
      case InvalidInput input -> new ApiFailure(400, input.getMessage(), input.line(), null);
      case Refusal refusal -> ApiFailure.of(refusal, 0);
      case BacklogFull full -> new ApiFailure(409, requireNonNull(full.getMessage()));
      case Unavailable unavailable -> new ApiFailure(503, requireNonNull(unavailable.getMessage()));
      case Overloaded overload ->
          new ApiFailure(429, overload.getMessage() + "; nothing was done, so try again");
      // An agent hangs up in mid-handshake when another server has answered first.
      case IOException _ -> new ApiFailure(400, "the connection broke");
      case HttpResponseException routing ->
          new ApiFailure(
              routing.getStatus(),
              "there is no route %s; /openapi.json lists them".formatted(request(context)));
      // The lease or the next commit meets this too, and tells the log once.
      case StoreFailure failure when failure.kind() == StoreFailure.Kind.AWAY ->
          new ApiFailure(503, Duty.Refuse.after(failure).cause() + "; try again");
      case StoreFailure failure when failure.kind() != StoreFailure.Kind.BUG -> {
        LOG.warn("the store failed to answer {}: {}", request(context), failure.getMessage());
        yield new ApiFailure(503, "the server could not read its store; try again");
      }
      default -> {
        LOG.error("a fault in Candor, to be reported, in answering {}", request(context), thrown);
        yield new ApiFailure(500, "the server had an internal error; its log has the details");
      }
    };
  }

  private static String request(Context context) {
    return Words.quote(context.req().getMethod() + " " + context.path());
  }

  /** For the requests that Jetty refuses before any route sees them. */
  static boolean sendForJetty(
      org.eclipse.jetty.server.Request request, Response response, Callback callback) {
    int status = response.getStatus();
    String detail =
        request.getAttribute(ErrorHandler.ERROR_MESSAGE) instanceof String message && status < 500
            ? Words.printable(message)
            : HttpStatus.getMessage(status);
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, MEDIA_TYPE);
    byte[] body = Json.MAPPER.writeValueAsBytes(new ApiFailure(status, detail).problem());
    response.write(true, ByteBuffer.wrap(body), callback);
    return true;
  }
}
