package dev.candor.server.http;

import static java.util.Objects.requireNonNull;

import dev.candor.model.document.Document;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Json;
import dev.candor.server.access.Caller;
import dev.candor.server.agents.AgentSocket;
import io.javalin.http.Context;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import tools.jackson.core.exc.JacksonIOException;

/** One request to a route, and its answer. */
record Call(Context context, Query query) {
  Caller caller() {
    return requireNonNull(context.attribute(AgentSocket.CALLER));
  }

  /** The body as text, whatever its declared type. One past the limit is not read to its end. */
  String body() {
    if (context.req().getContentLengthLong() <= Document.MAX_BYTES) {
      try {
        byte[] bytes = context.req().getInputStream().readNBytes(Document.MAX_BYTES + 1);
        if (bytes.length <= Document.MAX_BYTES) {
          return Document.decode(bytes);
        }
      } catch (IOException _) {
        throw new ApiFailure(400, "the request's body was cut short");
      }
    }
    throw new ApiFailure(
        413,
        "the request is larger than the limit of "
            + Quantities.format(Resources.MEMORY, Document.MAX_BYTES));
  }

  void reply(Object value) {
    reply(200, value);
  }

  void reply(int status, Object value) {
    send(context, status, "application/json", Json.MAPPER.writeValueAsBytes(value));
  }

  /** For an answer too large to be held twice. */
  void stream(Object value) {
    context.res().setContentType("application/json");
    try {
      Json.MAPPER.writeValue(context.res().getOutputStream(), value);
    } catch (IOException | JacksonIOException _) {
      // The client has gone, which is its right.
    }
  }

  static void send(Context context, int status, String mediaType, byte[] body) {
    HttpServletResponse response = context.res();
    response.setStatus(status);
    response.setContentType(mediaType);
    response.setContentLength(body.length);
    try {
      response.getOutputStream().write(body);
    } catch (IOException _) {
      // The client has gone, which is its right.
    }
  }
}
