package dev.candor.federation.calls;

import dev.candor.model.text.Json;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.Call;
import tools.jackson.databind.node.ObjectNode;

/** A cluster's answer, which may be a refusal. Its body already has the federation's job ids. */
public record Answer(int status, ObjectNode body) {
  public boolean isRefusal() {
    return status >= 300;
  }

  public ApiFailure refusal() {
    return new ApiFailure(
        status,
        body.path("detail").asString("the cluster answered " + status),
        body.path("line").asInt(0),
        body.path("job").asString(null));
  }

  /** The body, unless it is a refusal, which is thrown. */
  public ObjectNode value() {
    if (isRefusal()) {
      throw refusal();
    }
    return body;
  }

  public <T> T as(Class<T> type) {
    return Json.MAPPER.treeToValue(value(), type);
  }

  /** Makes it the router's own answer. */
  public void passTo(Call call) {
    if (status == 204) {
      call.context().status(status);
    } else {
      call.reply(status, value());
    }
  }
}
